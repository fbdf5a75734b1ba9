// Banks, forfeits on time and the deadline of the opening, as record.md's "Time" has them.

import { canonical } from "../hashes.js";
import { Impasse, microseconds } from "./findings.js";

const FULLEST_BANK_MS = 14 * 24 * 3600 * 1000;
const SHORTEST_OPENING_SECONDS = 30;
const COUNTED_BY = ["SeatsAwaited", "MatchFinished", "PlayerResigned", "PlayerForfeited"];

const bounded = (millis) => Math.max(-FULLEST_BANK_MS, Math.min(millis, FULLEST_BANK_MS));
const deadlineOf = (wait) => (wait?.deadline ? microseconds(wait.deadline) : null);
const ofType = (effects, wanted) => effects.filter(({ type }) => type === wanted);

/** The waits whose deadline is the earliest. */
export function firstToRunOut({ waits }) {
  const timed = waits.filter(deadlineOf);
  return timed.filter((wait) => timed.every((other) => deadlineOf(wait) <= deadlineOf(other)));
}

export class TimingChecker {
  #openingSince = null;
  /** The waits, the banks and the status from before the entry. */
  #before;

  /** Checks that no timeout is early. `outline` is the match just before the entry. */
  checkBefore(version, { at, command, effects }, outline) {
    const fail = failing(version);
    const { waits, banks, status } = outline;
    this.#before = { waits, banks, status };
    let deadline;
    if (command.type === "ForfeitOnTime") {
      deadline = outline.forfeitsOnTime ? deadlineOf(firstToRunOut(outline)[0]) : null;
    } else if (command.type === "CallOff") {
      const seconds = Math.max(firstDecisionSeconds(outline), SHORTEST_OPENING_SECONDS);
      deadline = this.#openingSince && this.#openingSince + seconds * 1e6;
    } else return;
    if (deadline === null) fail("ILLEGAL_COMMAND", "ends a wait that has no such deadline");
    if (!(microseconds(at) >= deadline)) fail("EARLY_TIMEOUT", "comes before the deadline");
    const named = ofType(effects, "OpeningMissed")[0]?.absentSeats;
    if (command.type === "CallOff" && named?.join() !== outline.owingAStep.join())
      fail("WRONG_EFFECT", "is wrong on who did not come");
  }

  /** Checks the entry's banks and the deadlines that follow. `outline` is the match just after it. */
  checkAfter(version, body, outline) {
    const isFull = outline.seats.size === outline.seatCount;
    const isOpening = outline.status === "WAITING" && outline.isSigned && isFull;
    if (!isOpening || firstDecisionSeconds(outline) === Infinity) this.#openingSince = null;
    else if (this.#openingSince === null || outline.frozenVersion === version)
      this.#openingSince = microseconds(body.at);

    const fail = failing(version);
    const { effects, at } = body;
    const isInPlay = this.#before.status === "PLAYING" || ofType(effects, "MatchStarted").length > 0;
    const isDue = outline.bank && isInPlay && effects.some(({ type }) => COUNTED_BY.includes(type));
    const counted = ofType(effects, "BanksCounted").map((one) => [one.millisLeft, one.countedAt]);
    if (canonical(counted) !== canonical(isDue ? [[this.#banks(version, body, outline), at]] : []))
      fail("WRONG_EFFECT", "miscounts a bank");
    const isRight = (wait) => deadlineOf(wait) === this.#deadline(version, body, outline, wait);
    if (isDue && !outline.waits.every(isRight))
      fail("WRONG_EFFECT", "has a deadline that does not follow from the bank");
  }

  #waitBefore(seat) {
    return this.#before.waits.find((wait) => wait.seat === seat);
  }

  #banks(version, { at, seat: mover, move, command }, { bank, seatCount, waits }) {
    const { banks } = this.#before;
    const used = banks && Math.floor((microseconds(at) - microseconds(banks.countedAt)) / 1000);
    const called = waits.filter(({ since }) => since === version).map(({ seat }) => seat);
    const passesOn = move !== null && called.join() !== String(mover);
    return Array.from({ length: seatCount }, (_, seat) => {
      const held = banks?.millisLeft[seat] ?? bank.seconds * 1000;
      const left = bounded(this.#waitBefore(seat)?.deadline ? held - used : held);
      const increment = passesOn && seat === mover ? bank.incrementSeconds * 1000 : 0;
      return bounded(left + increment + refundOf(command, seat));
    });
  }

  #deadline(version, { at, command }, outline, { seat, since }) {
    if (outline.isPlayedByBot(seat)) return null;
    if (since !== version) return deadlineOf(this.#waitBefore(seat)) + refundOf(command, seat) * 1000;
    const clock = (outline.opened.clockSeconds ?? Infinity) * 1000;
    return microseconds(at) + Math.min(clock, outline.banks.millisLeft[seat]) * 1000;
  }
}

const refundOf = (command, seat) =>
  command.type === "RefundBanks" ? command.milliseconds[seat] : 0;

const firstDecisionSeconds = ({ opened, bank }) =>
  Math.min(opened.clockSeconds ?? Infinity, bank?.seconds ?? Infinity);

const failing = (version) => (code, what) => {
  throw new Impasse(code, version, `Entry ${version} ${what}.`);
};
