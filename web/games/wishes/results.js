// How a round ended. The next is dealt at once, so the player's new hand waits until she has seen
// this.

import { h } from "../../dom.js";
import { counted, friendName } from "../../words.js";
import { faceOf } from "./pieces.js";

/** The number of the round whose result the player has yet to put away, or null. */
export function unseenRound({ match, table, draft, isLive }) {
  const mine = isLive && table.diaries[match.mySeat];
  const isDue = mine && match.status === "PLAYING" && table.stage === "GIVING" && !mine.done;
  return isDue && table.round - 1 > (draft.roundSeen ?? 0) ? table.round - 1 : null;
}

export function roundResult({ match, table }, round) {
  const rows = table.diaries
    .map(({ seat, results }) => ({ seat, ...results.find((each) => each.round === round) }))
    .filter((row) => row.round)
    .sort((a, b) => b.stars - a.stars)
    .map(({ seat, stars, points }) =>
      h(
        "li",
        h("span.with-portrait", faceOf(match.seats[seat]), friendName(match.seats[seat])),
        h("span", counted(stars, "star")),
        h("b", `+${counted(points, "point")}`),
      ),
    );
  return rows.length > 0 && h("ol.round-result", rows);
}
