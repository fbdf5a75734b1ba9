// The end of a match: the standings, the browser's checks, and a rematch.

import { client } from "../api/client.js";
import { readEntries } from "../api/matches.js";
import { CHECKED, ownChecks } from "../api/own-checks.js";
import { rematch } from "../api/seating.js";
import { h } from "../dom.js";
import { calls } from "../parts/calls.js";
import { checkList, podium, verdict } from "../parts/finale.js";
import { actionButton } from "../parts/forms.js";
import { howItEnded } from "../parts/how-it-ended.js";
import { gaveUp } from "../parts/sides.js";

/** Returns a function that describes the panel, as far as it is known by then. */
export function ending(page, drawing, match, effects, redraw) {
  const { matchId } = match;
  const mayRematch = match.mySeat !== null;
  const hasResult = match.status === "FINISHED" && !match.voided;
  const isByTheRules = hasResult && !match.seats.some(gaveUp);
  let checks = [];

  async function check() {
    const all = await ownChecks(match, await readEntries(matchId, CHECKED));
    checks = all.filter(({ ok }) => !ok);
    if (all.length > 0 && checks.length === 0)
      checks = [{ ok: true, text: "This browser's own checks all passed." }];
    redraw();
  }

  // A friend's rematch, which keeps a seat for her.
  const offered = () => calls().find((next) => next.rematchOf === matchId && next.mySeat === null);
  const decline = () => client.declineSeat(offered().matchId);
  const playAgain = async () => page.go(`#/match/${await rematch(matchId)}`);

  check();
  addEventListener("calls", redraw, { signal: page.signal });
  return () => [
    h("h2.verdict", verdict(match)),
    h("p.how-it-ended", howItEnded(match, effects)),
    hasResult && podium(drawing, match),
    isByTheRules && match.seats.length > 2 && drawing.placesNote && h("small", drawing.placesNote),
    hasResult && !match.rated && h("small", "This match doesn't count for the leaderboard."),
    checkList(checks),
    h("p.task", { role: "status" }, offered() && "A friend wants to play again!"),
    h(
      "div.row",
      mayRematch && actionButton("gold", playAgain, "Rematch"),
      offered() && actionButton("", decline, "No thanks"),
      h("a.button", { href: `#/replay/${matchId}` }, "Watch the replay"),
    ),
  ];
}
