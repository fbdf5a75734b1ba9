// The end of a match.

import { fullLength, lookOf } from "../art/figures.js";
import * as art from "../art/shapes.js";
import { h } from "../dom.js";
import { counted, listed, ordinal, seatName } from "../words.js";
import { nameOf } from "./seats.js";

const PAINTS = Object.values(art.PAINT);
const SCRAPS = [art.STAR, art.HEART, "M-8-14H8V14H-8Z"];

export const CONFETTI = h(
  "svg.confetti",
  { viewBox: "0 0 1000 1000", preserveAspectRatio: "xMidYMid slice", "aria-hidden": true },
  art
    .scatter(90, 1000, 900)
    .map(({ x, y, luck }, index) =>
      art.placed(
        x,
        y - 920,
        1,
        h(
          "g.falling",
          art.placed(
            0,
            0,
            0.25 + luck / 3,
            art.turned(
              luck * 360,
              art.patch(SCRAPS[index % 3], PAINTS[index % PAINTS.length].main),
            ),
          ),
        ),
      ),
    ),
);

export function verdict({ standings, seats, mySeat, voided }) {
  if (voided) return "A referee voided the result";
  const winners = standings.filter(({ place }) => place === 1).map(({ seat }) => seat);
  if (winners.length === 0) return "The match ended without a result";
  if (winners.length > 1) return `${listed(winners.map((seat) => seatName(seats[seat])))} win!`;
  return winners[0] === mySeat ? "You win!" : `${seatName(seats[winners[0]])} wins!`;
}

export const podium = (drawing, { standings, seats }) =>
  h(
    "ol.podium",
    { "aria-label": "Standings" },
    standings.map(({ seat, place, score }) =>
      h(
        "li",
        { class: `place-${place}` },
        fullLength(lookOf(drawing, seats[seat])),
        h("div.step", h("b", ordinal(place)), h("span", counted(score, drawing.scoreUnit))),
        h("b", seatName(seats[seat])),
        h("small", nameOf(seats[seat].player)),
      ),
    ),
  );

export const checkList = (checks) =>
  h(
    "ul.checks",
    checks.map(({ ok, text }) =>
      h(
        "li",
        { class: !ok && "failed" },
        art.icon(
          12,
          [
            art.dot(0, 0, 12, ok ? "#17804a" : "#c0233c"),
            art.line(ok ? "M-6 0-2 5 6-5" : "M-5-5 5 5M5-5-5 5", "#fff", 3),
          ],
          ok ? "Passed:" : "Failed:",
        ),
        h("span", text),
      ),
    ),
  );
