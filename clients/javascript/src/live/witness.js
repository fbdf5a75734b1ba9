// Holds all that the server says of one match against all that it said before.

import { Alarm } from "../errors.js";
import { ZEROS, hashOf, hexToBytes, isHex } from "../hashes.js";
import { Outline } from "../outline.js";
import { readReceipt } from "../signing/jws.js";
import { nextPublicDigest } from "../signing/proofs.js";

export class Witness {
  outline = new Outline();
  /** The first contradiction, of this run or an earlier one. */
  alarm = null;
  #matchId;
  #keepsakes;
  #serverKeys;
  #despiteAlarm = false;
  /** Each version's hash and public digest. */
  #sights = [];
  /** The kept receipts, by version. */
  #promised = new Map();
  #commitment = null;
  #entropy = [];
  #signs = false;

  constructor(matchId, keepsakes, serverKeys) {
    this.#matchId = matchId;
    this.#keepsakes = keepsakes;
    this.#serverKeys = serverKeys;
  }

  get version() {
    return this.#sights.length;
  }

  /** The version that the server must have reached, by its own receipts. */
  get promisedVersion() {
    return [...this.#promised.keys()].reduce((one, other) => Math.max(one, other), 0);
  }

  get latestSight() {
    return this.#sights.at(-1);
  }

  /** Reads what is stored on the match. Call it first, since another tab may have added to it. */
  async recall({ despiteAlarm }) {
    const alarm = await this.#keepsakes.alarm();
    this.alarm = alarm && new Alarm(this.#matchId, alarm);
    this.#despiteAlarm = Boolean(alarm && despiteAlarm);
    if (this.#despiteAlarm) return;
    if (this.alarm) throw this.alarm;
    for (const kept of await this.#keepsakes.receipts()) this.#remember(kept);
    this.#entropy = await this.#keepsakes.entropy();
    this.#signs = await this.#keepsakes.signs();
  }

  /** Takes the next entry, with its public effects. */
  async takeEntry(entry, effects) {
    const { version, hash, publicEffects } = entry;
    if (version !== this.version + 1) {
      await this.raise(
        "HISTORY_CHANGED",
        version,
        `The server sent entry ${version} after entry ${this.version}.`,
      );
    }
    await this.takeReceipt(entry);
    const falseShare = this.outline.falseShareIn(effects);
    if (falseShare) {
      await this.raise(
        "WRONG_SHARE",
        version,
        `Entry ${version} uses a share of seat ${falseShare.seat} that is not due.`,
      );
    }
    for (const effect of effects) {
      if (
        effect.type === "ProofAccepted" &&
        this.#sights[effect.signedOnVersion - 1]?.publicDigest !== effect.signedOnDigest
      ) {
        await this.raise(
          "HISTORY_CHANGED",
          version,
          `Seat ${effect.seat} signed entry ${version} on another history.`,
        );
      }
      if (effect.type === "MatchOpened") await this.#takeCommitment(effect.seedCommitment, version);
      this.outline.note(effect, version);
    }
    if (this.outline.isSigned && publicEffects === null) {
      await this.raise("BAD_RECEIPT", version, `Entry ${version} came without its public effects.`);
    }
    const publicDigest = nextPublicDigest(
      this.latestSight?.publicDigest ?? ZEROS,
      publicEffects ?? "",
    );
    this.#sights.push({ seenVersion: version, seenHash: hash, publicDigest });
  }

  /** Checks and keeps the receipt of an entry of any version, even if it contradicts another. */
  async takeReceipt(entry) {
    const { version, hash, receipt } = entry;
    const earlier = this.#promised.get(version) ?? [];
    const claims = await this.#claimsOf(entry);
    if (!claims) {
      return this.raise(
        "BAD_RECEIPT",
        version,
        `The receipt for entry ${version} is not the server's, or not for that entry.`,
      );
    }
    if (!earlier.some((kept) => kept.hash === hash)) {
      await this.#keepsakes.keepReceipt(entry);
      this.#remember({ version, hash, receipt });
    }
    await this.#takeCommitment(claims.seedCommitment, version);
    const isSame = (kept) =>
      kept.hash === hash &&
      readReceipt(kept.receipt)?.claims.publicEffectsDigest === claims.publicEffectsDigest;
    if (!earlier.every(isSame)) {
      await this.raise(
        "HISTORY_CHANGED",
        version,
        `Entry ${version} is not the one that the server showed before.`,
      );
    }
  }

  /** Takes the match as it is after the latest entry. `seat` is the player's by the log. */
  async takeView(view, seat) {
    const { version } = this;
    if (view.version !== version || view.hash !== this.latestSight?.seenHash) {
      await this.raise(
        "HISTORY_CHANGED",
        version,
        `The match is not shown as entry ${version} left it.`,
      );
    }
    await this.#takeCommitment(view.seedCommitment, version);
    if (
      view.seed !== null &&
      !(isHex(view.seed, 32) && hashOf(hexToBytes(view.seed)) === this.#commitment)
    ) {
      await this.raise(
        "COMMITMENT_CHANGED",
        version,
        "The revealed seed is not the one that the server committed to.",
      );
    }
    if (this.#entropy.some((entropy) => !this.outline.entropyDigests.includes(hashOf(entropy)))) {
      await this.raise(
        "SEAT_CHANGED",
        version,
        "The entropy that the server accepted is not in the log.",
      );
    }
    if (this.#signs && seat !== null && !this.outline.signer(seat)) {
      await this.raise(
        "SEAT_CHANGED",
        version,
        `You asked to sign, but the log has seat ${seat} as unsigned.`,
      );
    }
    const signer = this.outline.signer(seat);
    const sent = signer?.publicKey && (await this.#keepsakes.nonce(signer.seatedVersion));
    if (sent && sent !== signer.nonce) {
      await this.raise(
        "COMMITTED_ELSEWHERE",
        version,
        "Your seat has another commitment than this device sent.",
      );
    }
    if (signer && view.legalMoves.length > 0 && !this.outline.waitOf(seat)) {
      await this.raise(
        "NOT_ASKED",
        version,
        `The server offers moves, but the log does not wait for seat ${seat}.`,
      );
    }
  }

  /** Throws the alarm, unless the app has chosen to go on after one. */
  async raise(reason, version, message) {
    if (this.#despiteAlarm) return;
    this.alarm ??= new Alarm(this.#matchId, { reason, version, message });
    await this.#keepsakes.keepAlarm(this.alarm);
    throw this.alarm;
  }

  async #takeCommitment(seedCommitment, version) {
    this.#commitment ??= await this.#keepsakes.keepCommitment(seedCommitment);
    if (seedCommitment !== this.#commitment) {
      await this.raise(
        "COMMITMENT_CHANGED",
        version,
        "The seed commitment is not the one that the server showed first.",
      );
    }
  }

  /** What the entry's receipt says, or null if that is unsigned or differs from the entry. */
  async #claimsOf({ version, hash, receipt, publicEffects, move }) {
    const jws = readReceipt(receipt);
    const fits =
      jws?.claims.matchId === this.#matchId &&
      jws.claims.version === version &&
      jws.claims.hash === hash &&
      (move === undefined || jws.claims.move === (move?.notation ?? null)) &&
      (typeof publicEffects !== "string" ||
        jws.claims.publicEffectsDigest === hashOf(publicEffects));
    if (!fits) return null;
    const key = await this.#serverKeys.find(jws.kid);
    return key && jws.isSignedBy(key) ? jws.claims : null;
  }

  #remember(kept) {
    this.#promised.set(kept.version, [...(this.#promised.get(kept.version) ?? []), kept]);
  }
}
