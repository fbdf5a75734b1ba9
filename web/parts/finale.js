// The end of a match.

import { fullLength, lookOf } from "../art/figures.js";
import * as art from "../art/shapes.js";
import { h } from "../dom.js";
import { counted, friendName, listed, ordinal, seatName } from "../words.js";
import { absenceOf, nameOf } from "./seats.js";
import { gaveUp } from "./sides.js";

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

export const winnersOf = ({ standings }) =>
  standings.filter(({ place }) => place === 1).map(({ seat }) => seat);

export function verdict(match) {
  const { seats, mySeat, voided } = match;
  if (voided) return "A referee voided the result";
  const winners = winnersOf(match);
  if (winners.length === 0)
    return match.standings.length > 0 ? "Nobody wins" : "The match ended without a result";
  const others = winners.filter((seat) => seat !== mySeat).map((seat) => friendName(seats[seat]));
  if (winners.includes(mySeat)) return `${listed(["You", ...others])} win!`;
  return `${listed(others)} ${others.length > 1 ? "win" : "wins"}!`;
}

export const podium = (drawing, { standings, seats, table }) =>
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
        h("small", seats[seat].character && nameOf(seats[seat].player)),
        h("small", gaveUp(seats[seat]) ? absenceOf(seats[seat]) : drawing.placeDetail?.(table, seats[seat])),
      ),
    ),
  );
