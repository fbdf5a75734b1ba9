// What an official can rule without a dispute: a forfeit, an end without a result, a voiding.

import { client } from "../../api/client.js";
import { h } from "../../dom.js";
import { form } from "../../parts/forms.js";
import { confirmed, notify } from "../../parts/messages.js";
import { option, reasonField } from "../../parts/reasons.js";
import { gaveUp, isPerson, sideOf, sidesLeft } from "../../parts/sides.js";
import { Mishap, reworded } from "../../refusals.js";
import { listed, playerName, playerTag, seatName } from "../../words.js";

const REFUSALS = {
  FORBIDDEN: "You can't rule on this match. It may be in none of your groups.",
  WRONG_STATUS: "The match has moved on, so that can't be done any more.",
};

export const voidingMeans = ({ status }) =>
  status === "PLAYING"
    ? "The match plays on, but its result won't count for anyone. This can't be undone."
    : "The result is struck out, and ratings become what they would be without this match. This can't be undone.";

function forfeitMeans({ seats }, loser) {
  if (seats.filter(isPerson).length === 1)
    return "Only bots would be left, so the match ends at once, without a result.";
  const side = sideOf(seats, loser);
  const loses = `${listed(side.map(seatName))} ${side.length > 1 ? "lose" : "loses"}`;
  const left = sidesLeft(seats).filter((other) => !other.includes(loser));
  const stayers = left.flat();
  if (left.length > 1 && stayers.some(isPerson))
    return `${loses}. A bot takes over the seat, and the others play on.`;
  const wins = `${listed(stayers.map(seatName))} ${stayers.length > 1 ? "win" : "wins"}`;
  return `${loses}, and the match ends at once. ${wins}.`;
}

function forfeit(match, seat) {
  const who = `${playerName(seat.player)} ${playerTag(seat.player)}`.trim();
  return {
    choice: `Make ${who} forfeit${seat.character ? ` as ${seat.character.name}` : ""}`,
    question: `Make ${who} forfeit?`,
    means: `${forfeitMeans(match, seat)} This can't be undone.`,
    yes: "Yes, forfeit",
    done: `${who} has forfeited.`,
    send: (input) =>
      client.command("forfeitSeat", { ...input, seat: seat.index }, "__typename"),
  };
}

const ABANDON = {
  choice: "End the match without a result",
  question: "End this match?",
  means: "It stops at once for everyone. Nobody wins, and no rating changes. This can't be undone.",
  yes: "Yes, end it",
  done: "The match is ended, without a result.",
  send: (input) => client.command("abandonMatch", input, "__typename"),
};

const voiding = (match) => ({
  choice: "Void the result",
  question: "Void the result?",
  means: voidingMeans(match),
  yes: "Yes, void it",
  done: "The result is voided.",
  send: (input) => client.command("voidResult", input, "__typename"),
});

/** The rulings that fit the match now, each under a key that stays valid as it moves on. */
function rulingsOnOffer(match) {
  const { status, seats, voided, damaged } = match;
  const offered = new Map();
  if (status === "PLAYING" && !damaged) {
    for (const seat of seats.filter((seat) => isPerson(seat) && !gaveUp(seat)))
      offered.set(`forfeit ${seat.index}`, forfeit(match, seat));
  }
  if ((status === "PLAYING" || status === "WAITING") && !damaged) offered.set("abandon", ABANDON);
  if ((status === "PLAYING" || status === "FINISHED") && !voided) offered.set("void", voiding(match));
  return offered;
}

/** `latest()` gives the match as it is now, so that the question tells what will really happen. */
export function rulingsPanel(match, { latest, refresh }) {
  async function rule({ ruling, reason }) {
    const chosen = rulingsOnOffer(await latest()).get(ruling);
    if (!chosen) throw new Mishap(REFUSALS.WRONG_STATUS);
    if (!(await confirmed(chosen.question, chosen.means, chosen.yes)))
      throw new Mishap("Nothing was changed.");
    await chosen.send({ matchId: match.matchId, reason }).catch(reworded(REFUSALS));
    notify(chosen.done);
    await refresh();
  }
  const options = [...rulingsOnOffer(match)].map(([key, { choice }]) => option("ruling", key, choice));
  return (
    options.length > 0 &&
    h(
      "details.panel.rulings",
      { key: "rulings" },
      h("summary", "Step in as an official"),
      form(
        { class: "stack" },
        rule,
        h("fieldset", h("legend", "What will you do?"), options),
        reasonField("Your reason"),
        h("small", "The players and the referees can read this."),
        h("button.gold", "Go on"),
      ),
    )
  );
}
