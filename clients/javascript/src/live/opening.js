// What the start of a match needs from the player's seat, given unasked: a commitment and an
// opening share,
// or in an unsigned match her entropy.

import { pause } from "../connection/waiting.js";
import { hasCode } from "../errors.js";
import { hashOf, randomHex } from "../hashes.js";
import { effectsOf } from "./documents.js";

/**
 * The refusals that mean that the match moved on, or that another device of the player's was
 * faster.
 */
const OVERTAKEN = ["WRONG_STATUS", "STALE_VERSION", "FORBIDDEN"];

export class Opening {
  #parts;
  #triedAt = 0;

  constructor({ feed, witness, signer, keepsakes, send }) {
    this.#parts = { feed, witness, signer, keepsakes, send };
  }

  /** Does what is due now. The rest follows as the seats fill. */
  async begin() {
    const { feed } = this.#parts;
    await this.#doWhatIsDue({ isAttending: false });
    this.#attend().catch((error) => feed.stop(error));
  }

  async #attend() {
    const { feed } = this.#parts;
    while (!feed.isStopped && feed.view.status === "WAITING") {
      const change = feed.bell.wait();
      await this.#doWhatIsDue({ isAttending: true });
      await change;
    }
  }

  /** Commits or reveals as needed. In the background, it waits out an outage of any length. */
  async #doWhatIsDue({ isAttending }) {
    const { feed, witness } = this.#parts;
    while (!feed.isStopped && !witness.alarm && this.#triedAt < witness.version) {
      try {
        const step = await feed.queue.run(() => this.#prepare());
        await step?.();
      } catch (error) {
        if (hasCode(error, "UNAVAILABLE") && isAttending) {
          this.#triedAt = 0;
          await pause(1000, feed.signal);
        } else if (!hasCode(error, ...OVERTAKEN)) throw error;
      }
    }
  }

  /** Gives the function that sends what is due, if anything is. */
  async #prepare() {
    const { witness, signer, send } = this.#parts;
    const { outline } = witness;
    this.#triedAt = witness.version;
    const step = outline.openingStep(signer.seat);
    if (step === "COMMIT") {
      const commitment = await signer.commitment();
      return () => this.#commit(commitment);
    }
    if (step === "REVEAL") {
      if (!(await signer.hasKeys())) return null; // The device that committed may still reveal.
      const proof = await signer.prove("addShare");
      return () => send("addShare", { proof });
    }
    const seat = outline.seats.get(signer.seat);
    const owesEntropy =
      outline.status === "WAITING" && !outline.isSigned && seat && !seat.addedEntropy;
    return owesEntropy ? () => this.#addEntropy() : null;
  }

  async #commit({ publicKey, anchor, nonce }) {
    const { witness, send } = this.#parts;
    const entry = await send("commitSeat", { publicKey, anchor, nonce });
    const logged = effectsOf(entry).find(({ type }) => type === "SeatCommitted");
    if (
      logged?.seatPublicKey !== publicKey ||
      logged.shareAnchor !== anchor ||
      logged.seatNonce !== nonce
    ) {
      await witness.raise(
        "SEAT_CHANGED",
        entry.version,
        "The server logged another commitment than you sent.",
      );
    }
  }

  async #addEntropy() {
    const { witness, keepsakes, send } = this.#parts;
    const entropy = randomHex(32);
    const { version } = await send("addEntropy", { entropy });
    await keepsakes.keepEntropy(entropy);
    if (!witness.outline.entropyDigests.includes(hashOf(entropy))) {
      await witness.raise(
        "SEAT_CHANGED",
        version,
        "The server logged other entropy than you sent.",
      );
    }
  }
}
