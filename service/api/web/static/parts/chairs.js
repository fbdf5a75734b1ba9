// The seats of a match that has not started.

import { fullLength, lookOf } from "../art/figures.js";
import { h } from "../dom.js";
import { seatName } from "../words.js";
import { nameOf } from "./seats.js";

export const chairs = (drawing, match, extras = () => null) =>
  h(
    "ul.chairs",
    { "aria-label": "Seats" },
    match.seats.map((seat) =>
      h(
        "li",
        { key: seat.index, class: !seat.player && "free" },
        seat.player
          ? [
              fullLength(lookOf(drawing, seat)),
              h("b", nameOf(seat.player)),
              h("small", seatName(seat)),
            ]
          : [
              h("span.vacant", { "aria-hidden": true }, "?"),
              h("b", seat.reserved ? "Kept for a friend" : "Free seat"),
            ],
        extras(seat),
      ),
    ),
  );
