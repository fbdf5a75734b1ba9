// Moves that reached the server after the clock had acted.

import { h } from "../../dom.js";
import { seatName } from "../../words.js";

export const LATE_MOVES = "lateMoves { seat version deadline arrivedAt }";

function against(deadline, time) {
  const seconds = (Date.parse(time) - Date.parse(deadline)) / 1000;
  return `${Math.abs(seconds).toFixed(1)} s ${seconds < 0 ? "before" : "after"} the deadline`;
}

/** `sent` has this device's own notes of when it sent such moves. */
export function lateMovesPanel({ lateMoves, seats, mySeat }, sent) {
  function item({ seat, version, deadline, arrivedAt }) {
    const earlier = lateMoves.filter((other) => other.seat === seat && other.version < version);
    const since = Math.max(0, ...earlier.map((other) => other.version));
    const isItsNote = ({ seenVersion }) => since <= seenVersion && seenVersion < version;
    const note = seat === mySeat && sent.find(isItsNote);
    const who = seats[seat] ? seatName(seats[seat]) : "A player";
    return h(
      "li.stack",
      h("span", `Entry ${version}: ${who}'s move came ${against(deadline, arrivedAt)}.`),
      note && h("small", `This device sent it ${against(deadline, note.sentAt)}.`),
    );
  }
  return (
    lateMoves.length > 0 &&
    h("section.panel.late-moves", h("h2", "Moves that came too late"), h("ul.stack", lateMoves.map(item)))
  );
}
