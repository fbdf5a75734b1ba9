// Resignations, forfeits and rulings, as record.md's "Endings and seats" has them.

import { Impasse, microseconds } from "./findings.js";
import { firstToRunOut } from "./timing.js";

const isPerson = (seat) => !seat.isBot;

/** The seats that the command takes out of play, or null if it is not lawful. */
function losers({ at, player, seat, command }, outline, previousAt) {
  const canLose = (index) => outline.status === "PLAYING" && isLeft(outline, index);
  const isImpartial = player !== null && Boolean(command.text) && outline.seatOf(player) === null;
  switch (command.type) {
    case "Resign":
    case "Concede":
      return canLose(seat) ? [seat] : null;
    case "Forfeit":
      return ["ERASED", "BANNED"].includes(command.reason) && canLose(command.seat)
        ? [command.seat]
        : null;
    case "RefereeForfeit":
      if (isImpartial && outline.isArranged && outline.owingAStep.includes(command.seat))
        return outline.owingAStep;
      return isImpartial && canLose(command.seat) ? [command.seat] : null;
    case "ForfeitOnTime":
      return firstToRunOut(outline).map((wait) => wait.seat);
    case "RefereeAbandon":
      return isImpartial ? [] : null;
    case "Abandon":
      return ["REFEREE", "NO_SHOW"].includes(command.reason) ? null : [];
    case "ForfeitIdle": {
      const idle = outline.waits
        .map((wait) => wait.seat)
        .filter((index) => !outline.isPlayedByBot(index));
      const isSomeoneKept = [...outline.seats].some(
        ([index, other]) => isPerson(other) && !idle.includes(index),
      );
      const isLate = command.seconds > 0 && microseconds(at) - previousAt >= command.seconds * 1e6;
      const isUntimed = outline.opened.clockSeconds === null && outline.bank === null;
      return isUntimed && isSomeoneKept && isLate && idle.length > 0 ? idle : null;
    }
    default:
      return [];
  }
}

function isLeft(outline, index) {
  const seat = outline.seats.get(index);
  return Boolean(seat) && isPerson(seat) && !seat.gaveUp;
}

/** The winning seats, if the match is decided once these seats are out. Otherwise null. */
function winnersWithout(outline, out) {
  const indexes = [...outline.seats.keys()];
  const { sides } = outline;
  if ([...outline.seats.values()].filter(isPerson).length < 2 || sides.length === 1) return null;
  const before = sides.filter((side) => !side.some((index) => outline.seats.get(index).gaveUp));
  const left = before.filter((side) => !side.some((index) => out.includes(index)));
  const isAnyoneLeft = indexes.some((index) => isLeft(outline, index) && !out.includes(index));
  if (outline.status === "PLAYING" && left.length > 1 && isAnyoneLeft) return null;
  return (left.length > 0 ? left : before).flat();
}

/** Checks a resignation or forfeit. `outline` and `previousAt` are from the entry before. */
export function checkEnding(version, body, outline, previousAt) {
  const fail = (code, what) => {
    throw new Impasse(code, version, `Entry ${version} ${what}.`);
  };
  const out = losers(body, outline, previousAt);
  if (!out) fail("ILLEGAL_COMMAND", "holds a resignation, forfeit or ruling that is not lawful");
  if (out.length === 0) return;
  const told = body.effects.filter(
    ({ type }) => type === "PlayerResigned" || type === "PlayerForfeited",
  );
  if (told.map(({ seat }) => seat).join() !== out.join())
    fail("WRONG_EFFECT", "takes the wrong seat out of play");
  const winners = body.command.type === "Resign" ? null : winnersWithout(outline, out);
  if (body.command.type === "Concede" && !winners)
    fail("ILLEGAL_COMMAND", "concedes a match that it does not decide");
  const result = body.effects.find(({ type }) => type === "MatchFinished");
  if (Boolean(result) !== Boolean(winners))
    fail("WRONG_EFFECT", "is wrong on whether the match is decided");
  if (result?.standings.some(({ seat, place }) => place !== (winners.includes(seat) ? 1 : 2))) {
    fail("WRONG_STANDINGS", "names the wrong winner");
  }
}
