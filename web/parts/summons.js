// Calls the player to a match that awaits her move while she is on another screen.

import { now } from "../api/requests.js";
import { h, render } from "../dom.js";
import { callOf, calls } from "./calls.js";

const SOON_MS = 3_600_000;
let screenTitle = null;

function isDueSoon({ seats, mySeat }) {
  const { deadline } = seats[mySeat];
  return Boolean(deadline) && Date.parse(deadline) - now() < SOON_MS;
}

/** The title tells of any turn, and a banner of one whose time is running out. */
export function drawSummons(title = screenTitle) {
  screenTitle = title;
  const turns = calls().filter(
    ({ status, matchId }) => status === "PLAYING" && location.hash !== `#/match/${matchId}`,
  );
  const urgent = turns.find(isDueSoon);
  const turn = urgent ?? turns[0];
  document.title = [turn && callOf(turn).text, title, "Fairtable"].filter(Boolean).join(" · ");
  render(
    document.getElementById("summons"),
    urgent &&
      h(
        "div.panel",
        h("p", callOf(urgent).text, " The clock is running."),
        h("a.button.small.gold", { href: `#/match/${urgent.matchId}` }, "Go there"),
      ),
  );
}
