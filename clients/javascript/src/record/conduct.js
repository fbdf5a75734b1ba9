// Who may give which command, and when. None of this takes a rule of a game.

import { hasOptionalMove, isEnding } from "../outline.js";
import { Impasse, microseconds } from "./findings.js";

const MISSED_DEADLINES_UNTIL_AWAY = 3;
const MOVES = ["Play", "BotPlay", "ClockPlay"];
const FORFEITS = ["Forfeit", "ForfeitIdle", "ForfeitOnTime", "RefereeForfeit"];
const IN_HER_SEAT = [
  "Play",
  "Resign",
  "Concede",
  "ReturnToSeat",
  "CommitSeat",
  "AddShare",
  "AddEntropy",
];
const BEFORE_THE_START = [
  "JoinMatch",
  "AddEntropy",
  "AddBot",
  "LeaveMatch",
  "RemovePlayer",
  "StartMatch",
  "CommitSeat",
  "AddShare",
];

/** Who gives each command that is not a player's. */
const ACTORS = {
  BotPlay: "BOT",
  ClockPlay: "CLOCK",
  ArrangeMatch: "SYSTEM",
  ExtendClocks: "SYSTEM",
  RefundBanks: "SYSTEM",
  ForfeitOnTime: "SYSTEM",
  CallOff: "SYSTEM",
  Abandon: "SYSTEM",
  Forfeit: "SYSTEM",
  ForfeitIdle: "SYSTEM",
  RefereeForfeit: "REFEREE",
  RefereeAbandon: "REFEREE",
};

/** The only commands that have each of these effects. Others could change whose word a move is. */
const CAUSES = {
  MatchOpened: ["CreateMatch", "ArrangeMatch"],
  MatchSigned: ["CreateMatch", "ArrangeMatch"],
  TimeoutsForfeit: ["CreateMatch", "ArrangeMatch"],
  TeamsNamed: ["CreateMatch", "ArrangeMatch", "StartMatch"],
  SeatsRemoved: ["StartMatch"],
  OpeningMissed: ["CallOff"],
  OptionalMoveMade: ["Play"],
  SeatTaken: ["CreateMatch", "ArrangeMatch", "JoinMatch", "AddBot"],
  SignerSeated: ["CreateMatch", "ArrangeMatch", "JoinMatch"],
  SeatFreed: ["LeaveMatch", "RemovePlayer"],
  EntropyAdded: ["JoinMatch", "AddEntropy"],
  SeatCommitted: ["CommitSeat"],
  ClockRanOut: ["ClockPlay"],
  PlayerWentAway: ["ClockPlay"],
  PlayerResigned: ["Resign", "Concede"],
  PlayerForfeited: FORFEITS,
  MatchFinished: [...MOVES, "Concede", ...FORFEITS],
};

export class ConductChecker {
  #commands = new Map();
  /** The time of the latest entry. */
  at = -Infinity;

  /** Checks who gave an entry's command, and when. `outline` is the match just before it. */
  check(version, body, outline) {
    const fail = (code, what) => {
      throw new Impasse(code, version, `Entry ${version} ${what}.`);
    };
    if (!(microseconds(body.at) >= this.at))
      fail("WRONG_TIME", "is dated before the entry that it follows");
    if (this.#commands.has(body.commandDigest)) {
      fail(
        "COMMAND_REPEATED",
        `repeats the command of entry ${this.#commands.get(body.commandDigest)}`,
      );
    }
    checkActor(body, outline, fail);
    if (!isInTime(version, body, outline))
      fail("ILLEGAL_COMMAND", "holds a command that can't come at that point");
    if (body.command.type === "ClockPlay") checkTimeout(body, outline, fail);
    const stray = body.effects.find(
      ({ type }) => Object.hasOwn(CAUSES, type) && !CAUSES[type].includes(body.command.type),
    );
    if (stray)
      fail("WRONG_EFFECT", `has the effect ${stray.type}, which its command does not cause`);
    if (MOVES.includes(body.command.type) !== (body.move !== null))
      fail("WRONG_MOVE", "has a move that was not asked for");
    const changesWaits = body.effects.some((one) => one.type === "SeatsAwaited" || isEnding(one));
    if (hasOptionalMove(body.effects) && (body.draws.length > 0 || changesWaits))
      fail("WRONG_EFFECT", "has an optional move that draws, or changes who is awaited");
    const seated = [...outline.seats.keys()].sort((one, other) => one - other).join();
    if (body.effects.some((one) => one.type === "SeatsRemoved" && one.seatsStaying.join() !== seated))
      fail("WRONG_EFFECT", "removes other seats than the empty ones");
  }

  note(version, body) {
    this.at = microseconds(body.at);
    if (body.commandDigest !== null) this.#commands.set(body.commandDigest, version);
  }
}

function checkActor({ by, player, seat, command }, outline, fail) {
  const actor = Object.hasOwn(ACTORS, command.type) ? ACTORS[command.type] : "PLAYER";
  const isByAPerson = actor === "PLAYER" || actor === "REFEREE";
  if (by !== actor || (player !== null && !isByAPerson))
    fail("WRONG_ACTOR", "names the wrong actor");
  const hers = outline.seatOf(player);
  if (IN_HER_SEAT.includes(command.type) && (hers === null || hers !== seat)) {
    fail("WRONG_ACTOR", "is for another seat than its player's");
  }
  if ((actor === "BOT" || actor === "CLOCK") && command.seat !== seat)
    fail("WRONG_ACTOR", "names two seats");
  if (actor === "BOT" && !outline.isPlayedByBot(seat))
    fail("WRONG_ACTOR", "has a bot move for a player's seat");
}

function isInTime(version, { seat, command: { type }, effects }, outline) {
  if (outline.isOver || (version === 1) !== CAUSES.MatchOpened.includes(type)) return false;
  if (MOVES.includes(type))
    return outline.status === "PLAYING" && !outline.waitOf(seat) === hasOptionalMove(effects);
  if (outline.status !== "WAITING") return !BEFORE_THE_START.includes(type);
  return outline.frozenVersion === null || type === "AddShare" || effects.slice(-1).some(isEnding);
}

function checkTimeout({ at, seat, effects }, outline, fail) {
  const { deadline } = outline.waitOf(seat);
  if (deadline === null) fail("WRONG_ACTOR", "has the clock move for a seat that has none");
  if (!(microseconds(at) >= microseconds(deadline)))
    fail("EARLY_TIMEOUT", "comes before the seat's deadline");
  if (outline.forfeitsOnTime) fail("WRONG_ACTOR", "has the clock move where a player forfeits");
  const isAway = outline.seats.get(seat).missed + 1 >= MISSED_DEADLINES_UNTIL_AWAY;
  const told = effects.filter(({ type }) => type === "ClockRanOut" || type === "PlayerWentAway");
  if (told.length !== (isAway ? 2 : 1) || told.some((effect) => effect.seat !== seat)) {
    fail("WRONG_EFFECT", "miscounts the deadlines that were missed");
  }
}
