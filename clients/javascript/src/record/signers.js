// The players' keys, signatures and shares.

import { ZEROS, canonical, hexToBytes, isHex } from "../hashes.js";
import { hasOptionalMove, isEnding } from "../outline.js";
import { hasPrimeOrder } from "../signing/curve.js";
import { isStatementSigned, nextPublicDigest } from "../signing/proofs.js";
import { Impasse } from "./findings.js";

const OLDEST_SIGHT = 65;

const find = (effects, wanted) => effects.find(({ type }) => type === wanted);

export class SignersChecker {
  #record;
  #lastMover = null;
  /** By version, as far as they can be worked out or were signed on. */
  #publicDigests = new Map([[0, ZEROS]]);

  constructor(record) {
    this.#record = record;
  }

  /**
   * `deed` is the entry's body or what was seen of it, with its `proof` and its move's `notation`.
   * Each is undefined where the record withholds it, and null where the entry has none.
   */
  check(version, deed, outline) {
    const fail = (code, what) => {
      throw new Impasse(code, version, `Entry ${version} ${what}.`);
    };
    const { seat, effects } = deed;
    const committed = find(effects, "SeatCommitted");
    if (committed && !isSoundCommitment(committed, seat, outline))
      fail("ILLEGAL_COMMAND", "has a commitment that can't count");
    if (find(effects, "SeatsFrozen") && !isReadyToFreeze(effects, outline))
      fail("WRONG_EFFECT", "freezes the seats too early");

    const isHerMove = deed.by === "PLAYER" && deed.isMove;
    const added = find(effects, "ShareAdded");
    const accepted = find(effects, "ProofAccepted");
    const needsProof = Boolean(added) || (isHerMove && outline.signer(seat) !== null);
    if (
      (needsProof && !accepted) ||
      (deed.proof !== undefined && Boolean(accepted) !== Boolean(deed.proof))
    ) {
      fail("BAD_PLAYER_SIGNATURE", `lacks seat ${Number(seat)}'s signature`);
    }
    if (outline.falseShareIn(effects) || !this.#usesSharesAsDue(deed, outline)) {
      fail("WRONG_SHARE", "does not use just the shares that are due");
    }
    if (accepted && !this.#isSigned(version, deed, accepted, outline)) {
      fail(
        "BAD_PLAYER_SIGNATURE",
        "is not what its player signed: the command, or an entry before it, was changed",
      );
    }
    const isOwed = ([index, { signer }]) =>
      signer && signer.sharesUsed === 0 && added?.seat !== index;
    const skipsOpening =
      outline.frozenVersion === null && (committed || find(effects, "SignerSeated"));
    if (find(effects, "MatchStarted") && (skipsOpening || [...outline.seats].some(isOwed))) {
      fail("WRONG_SHARE", "starts the match before every signer has given her share");
    }
    this.#note(version, deed, outline);
  }

  #usesSharesAsDue({ by, seat, isMove, effects, proof }, outline) {
    const added = effects.filter(({ type }) => type === "ShareAdded");
    if (hasOptionalMove(effects))
      return added.length === 0 && !find(effects, "ShareSkipped") && !proof?.share;
    const isAlone = outline.waits.length === 1 && outline.waits[0].seat === seat;
    const counts = !(isAlone && this.#lastMover === seat);
    if (added.some((effect) => effect.seat !== seat || effect.shareCounts !== counts)) return false;
    if (proof && proof.share !== (added[0]?.shareValue ?? null)) return false;
    if (isMove && by === "PLAYER" && outline.signer(seat)?.nextShare && added.length === 0)
      return false;

    const waitsAfter = find(effects, "SeatsAwaited")?.waits ?? [];
    const isOvertaken = (wait) =>
      !effects.some(isEnding) &&
      waitsAfter.find((after) => after.seat === wait.seat)?.since !== wait.since;
    const due = outline.waits
      .filter((wait) => isMove && (wait.seat === seat ? by !== "PLAYER" : isOvertaken(wait)))
      .map((wait) => wait.seat)
      .filter((index) => outline.signer(index)?.nextShare && !outline.seats.get(index).gaveUp);
    const skipped = effects
      .filter(({ type }) => type === "ShareSkipped")
      .map((effect) => effect.seat);
    return due.length === skipped.length && due.every((index) => skipped.includes(index));
  }

  #isSigned(version, { seat, isMove, effects, proof, notation }, accepted, outline) {
    const { signedOnVersion: seenVersion, signedOnDigest: publicDigest } = accepted;
    const signer = outline.signer(seat);
    if (!signer || accepted.seat !== seat) return false;
    const moving = hasOptionalMove(effects) ? "optionalMove" : "play";
    const action = isMove ? moving : find(effects, "PlayerResigned") ? "resign" : "addShare";
    const oldest = {
      optionalMove: Math.max(outline.awaitedVersion, signer.signedVersion),
      play: outline.waitOf(seat)?.since,
      resign: signer.signedVersion,
      addShare: outline.frozenVersion,
    };
    if (!(
      seenVersion >= Math.max(1, oldest[action], version - OLDEST_SIGHT) && seenVersion < version
    ))
      return false;
    if ((this.#publicDigests.get(seenVersion) ?? publicDigest) !== publicDigest) return false;
    this.#publicDigests.set(seenVersion, publicDigest);
    if (proof === undefined) return true;
    if (proof.seenVersion !== seenVersion) return false;
    if (isMove && notation === undefined) return true;
    const { matchId, entries } = this.#record;
    const seenHash = entries[seenVersion - 1].hash;
    const move = isMove ? notation : null;
    const statement = {
      matchId,
      seat,
      action,
      move,
      share: proof.share,
      seenVersion,
      seenHash,
      publicDigest,
    };
    return isStatementSigned(statement, signer.publicKey, proof.signature);
  }

  /** Every effect is public before the start, and so is all that a spectator's record shows. */
  #note(version, { seat, isMove, effects }, outline) {
    if (isMove && !hasOptionalMove(effects)) this.#lastMover = seat;
    const { view } = this.#record;
    const isSpectators = view !== null && view.seat === null && !view.seesAll;
    if (isSpectators || (outline.status === "WAITING" && !find(effects, "MatchStarted"))) {
      this.#publicDigests.set(
        version,
        nextPublicDigest(this.#publicDigests.get(version - 1), canonical(effects)),
      );
    }
  }
}

const isSoundCommitment = ({ seat, seatPublicKey, shareAnchor }, actingSeat, outline) =>
  seat === actingSeat &&
  outline.openingStep(seat) === "COMMIT" &&
  isHex(shareAnchor, 32) &&
  isHex(seatPublicKey, 32) &&
  hasPrimeOrder(hexToBytes(seatPublicKey));

function isReadyToFreeze(effects, outline) {
  const count = (wanted) => effects.filter(({ type }) => type === wanted).length;
  const uncommitted = [...outline.seats.keys()].filter(
    (seat) => outline.openingStep(seat) === "COMMIT",
  );
  const seatCount =
    find(effects, "SeatsRemoved")?.seatsStaying.length ?? (outline.seatCount || effects[0].seatCount);
  return (
    outline.seats.size + count("SeatTaken") === seatCount &&
    uncommitted.length + count("SignerSeated") === count("SeatCommitted")
  );
}
