// The player's part in a signed match. Her seat, her next share and the public digest all follow
// from the
// entries that she was shown, and never from the server's summary of them.

import { Alarm, SecretError } from "../errors.js";
import { randomHex } from "../hashes.js";

const NONCE_BYTES = 16;

export class Signer {
  #parts;
  #keys = null;

  constructor({ matchId, playerId, witness, keepsakes, keyring }) {
    this.#parts = { matchId, playerId, witness, keepsakes, keyring };
  }

  get seat() {
    return this.#parts.witness.outline.seatOf(this.#parts.playerId);
  }

  /** The player's seat's key and chain as the log has them, or null if she doesn't sign. */
  get logged() {
    return this.#parts.witness.outline.signer(this.seat);
  }

  async commitment() {
    const { keepsakes, keyring } = this.#parts;
    await this.#requireNoAlarm();
    const nonce = await keepsakes.keepNonce(this.logged.seatedVersion, randomHex(NONCE_BYTES));
    const { publicKey, anchor } = this.#derive((await keyring.current()).secret, nonce);
    return { publicKey, anchor, nonce };
  }

  /** Signs one step. The caller checks that the log asks for it, and lets no entry in meanwhile. */
  async prove(action, move = null) {
    const { matchId, witness, keepsakes } = this.#parts;
    await this.#requireNoAlarm();
    if (!(await this.hasKeys())) {
      throw new SecretError(
        "MISSING",
        "No secret here made your seat's key. Import the one that you sat down with.",
      );
    }
    const keys = this.#keys;
    const number = action === "play" || action === "addShare" ? this.logged.nextShare : null;
    const share = number && keys.share(number);
    const statement = { matchId, seat: this.seat, action, move, share, ...witness.latestSight };
    const signature = keys.sign(statement);
    await keepsakes.keepSigned(signature, statement);
    return { seenVersion: statement.seenVersion, share, signature };
  }

  /** Throws any stored alarm, which another tab may have raised. */
  async #requireNoAlarm() {
    const { matchId, witness, keepsakes } = this.#parts;
    if (witness.alarm) throw witness.alarm;
    const kept = await keepsakes.alarm();
    if (kept) throw new Alarm(matchId, kept);
  }

  /** Whether one of the player's secrets gives the key and the chain that her seat committed to. */
  async hasKeys() {
    const { publicKey, anchor, nonce } = this.logged;
    const fit = (keys) => keys?.publicKey === publicKey && keys.anchor === anchor;
    if (fit(this.#keys)) return true;
    for (const secret of await this.#parts.keyring.all()) {
      this.#keys = this.#derive(secret, nonce);
      if (fit(this.#keys)) return true;
    }
    return false;
  }

  #derive(secret, nonce) {
    const { matchId, witness } = this.#parts;
    const { seedCommitment } = witness.outline.opened;
    return secret.seatKeys({
      matchId,
      seedCommitment,
      seatedVersion: this.logged.seatedVersion,
      nonce,
    });
  }
}
