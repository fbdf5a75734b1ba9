// What the store holds of one match, out of the server's reach. Nothing that the server said is
// overwritten, so after a rewritten history both stories are here.

export class Keepsakes {
  #shelf;

  constructor(shelf) {
    this.#shelf = shelf;
  }

  /** Gives the commitment that the player was first shown. */
  keepCommitment(seedCommitment) {
    return this.#shelf.keep("commitment", seedCommitment);
  }

  keepReceipt({ version, hash, receipt }) {
    return this.#shelf.keep(`receipts/${version}-${hash}`, { version, hash, receipt });
  }

  async receipts() {
    return (await this.#shelf.under("receipts").values()).sort(
      (one, other) => one.version - other.version,
    );
  }

  keepEntropy(entropy) {
    return this.#shelf.keep(`entropy/${entropy}`, entropy);
  }

  entropy() {
    return this.#shelf.under("entropy").values();
  }

  noteWhetherSheSigns(signs) {
    return signs ? this.#shelf.set("signs", true) : this.#shelf.delete("signs");
  }

  signs() {
    return this.#shelf.get("signs");
  }

  /** Gives the nonce that is kept for this seating. */
  keepNonce(seatedVersion, nonce) {
    return this.#shelf.keep(`nonces/${seatedVersion}`, nonce);
  }

  nonce(seatedVersion) {
    return this.#shelf.get(`nonces/${seatedVersion}`);
  }

  async acceptOtherDevice() {
    if ((await this.alarm())?.reason !== "COMMITTED_ELSEWHERE") return;
    await this.#shelf.under("nonces").clear();
    await this.#shelf.delete("alarm");
  }

  keepSigned(signature, { action, move, seenVersion, seenHash }) {
    return this.#shelf.set(`signed/${signature}`, { action, move, seenVersion, seenHash });
  }

  /** The signed move that the server has not answered yet, if any. */
  unanswered() {
    return this.#shelf.get("unanswered");
  }

  keepUnanswered({ move, text, seenVersion }) {
    return this.#shelf.set("unanswered", { move, text, seenVersion });
  }

  noteAnswer() {
    return this.#shelf.delete("unanswered");
  }

  keepLateMove({ seenVersion, sentAt }) {
    return this.#shelf.keep(`late/${seenVersion}`, { seenVersion, sentAt });
  }

  async lateMoves() {
    const kept = await this.#shelf.under("late").values();
    return kept.sort((one, other) => one.seenVersion - other.seenVersion);
  }

  keepAlarm({ reason, version, message }) {
    return this.#shelf.keep("alarm", { reason, version, message });
  }

  alarm() {
    return this.#shelf.get("alarm");
  }
}
