// The seats of a match that has not started.

import { freeSeats } from "../api/seating.js";
import { session } from "../api/session.js";
import { fullLength, lookOf } from "../art/figures.js";
import { h } from "../dom.js";
import { playerName, playerTag } from "../words.js";
import { checkedAtFirst } from "./forms.js";
import { levelTag, nameOf } from "./seats.js";

function emptyWords({ invitee, reserved }) {
  if (invitee && invitee.id === session()?.player.id) return "Kept for you";
  if (invitee?.name) return `Kept for ${playerName(invitee)}`;
  return reserved ? "Kept for a friend" : "Free seat";
}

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
              h(
                "span.sitter",
                h("b", nameOf(seat.player)),
                h("small", [seat.character?.name, playerTag(seat.player)].filter(Boolean).join(" · ")),
              ),
            ]
          : [h("span.vacant", { "aria-hidden": true }, "?"), h("b.sitter", emptyWords(seat))],
        seat.team !== null && h("span.tag", `Team ${seat.team + 1}`),
        levelTag(seat),
        extras(seat),
      ),
    ),
  );

/** A chair's part of the form with which the player joins, if there is a choice. */
export function seatChoice(match, seat) {
  const free = freeSeats(match);
  const after = seat === free[0] ? checkedAtFirst : undefined;
  const radio = { type: "radio", name: "seat", value: seat.index, required: true, after };
  return free.length > 1 && free.includes(seat) && h("label.tick", h("input", radio), "Sit here");
}

/** The seat to ask for, or null for the one that the server would pick anyway. */
export const chosenSeat = (match, index) =>
  index === undefined || Number(index) === freeSeats(match)[0]?.index ? null : Number(index);
