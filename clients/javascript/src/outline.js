// What a match's public effects say without any rule of its game: who sits where, who is awaited,
// and how far each signer's chain is used. The live match and the verifier both go by it.

import { isHex } from "./hashes.js";
import { SHARES_IN_A_CHAIN, earlierShare } from "./signing/proofs.js";

export const isEnding = ({ type }) => type === "MatchFinished" || type === "MatchAbandoned";

export const hasOptionalMove = (effects) => effects.some(({ type }) => type === "OptionalMoveMade");

class Signer {
  publicKey = null;
  anchor = null;
  nonce = null;
  sharesUsed = 0;
  given = null;
  countedShare = null;
  signedVersion = 0;

  constructor(seatedVersion) {
    this.seatedVersion = seatedVersion;
  }

  /** The number of the next share, or null once the chain is used up. */
  get nextShare() {
    return this.sharesUsed < SHARES_IN_A_CHAIN ? this.sharesUsed + 1 : null;
  }

  isNextShare(share) {
    const steps = this.sharesUsed + 1 - (this.given?.number ?? 0);
    return isHex(share, 32) && earlierShare(share, steps) === (this.given?.share ?? this.anchor);
  }
}

export class Outline {
  opened = null;
  status = "WAITING";
  standings = [];
  isSigned = false;
  frozenVersion = null;
  /** The taken seats, by index. */
  seats = new Map();
  teams = [];
  seatCount = 0;
  isArranged = false;
  forfeitsOnTime = false;
  bank = null;
  /** The latest `BanksCounted`. */
  banks = null;
  /** The latest entry that set the waits. */
  awaitedVersion = 0;
  waits = [];
  entropyDigests = [];

  get isOver() {
    return this.status === "FINISHED" || this.status === "ABANDONED";
  }

  /** What the draws follow from, beside the seed. */
  get stirring() {
    if (!this.isSigned) return this.entropyDigests;
    const inOrder = [...this.seats].sort(([one], [other]) => one - other);
    return inOrder.flatMap(([, seat]) => seat.signer?.countedShare ?? []);
  }

  seatOf(playerId) {
    return [...this.seats].find(([, seat]) => seat.playerId === playerId)?.[0] ?? null;
  }

  signer(seat) {
    return this.seats.get(seat)?.signer ?? null;
  }

  waitOf(seat) {
    return this.waits.find((wait) => wait.seat === seat) ?? null;
  }

  isPlayedByBot(index) {
    const seat = this.seats.get(index);
    return Boolean(seat && (seat.isBot || seat.gaveUp || seat.isAway));
  }

  /** The seats of each team, and each seat that is in none. */
  get sides() {
    const alone = [...this.seats.keys()].filter((seat) => !this.teams.flat().includes(seat));
    return [...this.teams, ...alone.map((seat) => [seat])];
  }

  /** The seats whose opening step the start waits for. */
  get owingAStep() {
    return [...this.seats.keys()].filter((seat) => this.openingStep(seat)).sort((a, b) => a - b);
  }

  /** "COMMIT" or "REVEAL", if the start waits for that from this seat. */
  openingStep(seat) {
    const signer = this.signer(seat);
    if (this.status !== "WAITING" || !signer || signer.sharesUsed > 0) return null;
    if (signer.publicKey === null) return "COMMIT";
    return this.frozenVersion === null ? null : "REVEAL";
  }

  /**
   * The first of an entry's effects that uses a share which is not due. A share gives away all before
   * it, so a log that could skip at will could ask her for the last.
   */
  falseShareIn(effects) {
    const uses = effects.filter(({ type }) => type === "ShareAdded" || type === "ShareSkipped");
    const waitsAfter = effects.findLast(({ type }) => type === "SeatsAwaited")?.waits;
    const endsHerDecision = (seat) => {
      const wait = this.waitOf(seat);
      const after = waitsAfter?.find((one) => one.seat === seat);
      return wait && (waitsAfter ? after?.since !== wait.since : effects.some(isEnding));
    };
    return uses.find(({ type, seat, shareNumber, shareValue }, index) => {
      const signer = this.signer(seat);
      const isNext = signer?.nextShare && shareNumber === signer.nextShare;
      if (!isNext || uses.findIndex((use) => use.seat === seat) < index) return true;
      if (type === "ShareSkipped") return !endsHerDecision(seat);
      return (
        !signer.isNextShare(shareValue) ||
        !(this.openingStep(seat) === "REVEAL" || endsHerDecision(seat))
      );
    });
  }

  /** Applies an effect. `version` is that of the entry which holds it. */
  note(effect, version) {
    const seat = this.seats.get(effect.seat) ?? {};
    const signer = seat.signer ?? {};
    switch (effect.type) {
      case "MatchOpened":
        this.opened ??= effect;
        this.seatCount ||= effect.seatCount;
        break;
      case "MatchArranged":
        this.isArranged ||= version === 1;
        break;
      case "TimeoutsForfeit":
        Object.assign(this, { forfeitsOnTime: true, bank: effect.timeBank });
        break;
      case "BanksCounted":
        this.banks = effect;
        break;
      case "SeatsRemoved":
        if (this.frozenVersion !== null) break;
        this.seats = new Map(effect.seatsStaying.map((old, index) => [index, this.seats.get(old)]));
        this.seatCount = this.seats.size;
        break;
      case "MatchSigned":
        this.isSigned ||= version === 1;
        break;
      case "SeatTaken":
        this.seats.set(effect.seat, { playerId: effect.playerId, isBot: effect.isBot, missed: 0 });
        break;
      case "SeatFreed":
        this.seats.delete(effect.seat);
        break;
      case "EntropyAdded":
        this.entropyDigests.push(effect.entropyDigest);
        seat.addedEntropy = true;
        break;
      case "SignerSeated":
        seat.signer ??= new Signer(effect.seatedVersion);
        break;
      case "SeatCommitted":
        if (signer.publicKey !== null) break;
        signer.publicKey = effect.seatPublicKey;
        signer.anchor = effect.shareAnchor;
        signer.nonce = effect.seatNonce;
        break;
      case "SeatsFrozen":
        this.frozenVersion ??= version;
        break;
      case "ProofAccepted":
        signer.signedVersion = version;
        break;
      case "ShareAdded":
        signer.sharesUsed = effect.shareNumber;
        signer.given = { number: effect.shareNumber, share: effect.shareValue };
        if (effect.shareCounts) signer.countedShare = effect.shareValue;
        break;
      case "ShareSkipped":
        signer.sharesUsed = effect.shareNumber;
        break;
      case "MatchStarted":
        this.status = "PLAYING";
        break;
      case "SeatsAwaited":
        this.waits = effect.waits;
        this.awaitedVersion = version;
        break;
      case "ClockRanOut":
        seat.missed += 1;
        break;
      case "PlayerWentAway":
        seat.isAway = true;
        break;
      case "TeamsNamed":
        this.teams = effect.seatsOfEachTeam;
        break;
      case "PlayerReturned":
        Object.assign(seat, { missed: 0, isAway: false });
        break;
      case "PlayerResigned":
      case "PlayerForfeited":
        seat.gaveUp = true;
        break;
      case "MatchFinished":
        Object.assign(this, { status: "FINISHED", waits: [], standings: effect.standings });
        break;
      case "MatchAbandoned":
        Object.assign(this, { status: "ABANDONED", waits: [] });
        break;
    }
  }
}
