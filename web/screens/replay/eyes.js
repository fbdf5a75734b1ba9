// Through whose eyes a replay can be watched.

import { confirmed } from "../../parts/messages.js";
import { seatName } from "../../words.js";

export const isOver = ({ status }) => status === "FINISHED" || status === "ABANDONED";

/** The views of the match that the player may choose from, the own view first. */
export function eyesOnOffer(match, powers) {
  const own = { label: match.mySeat === null ? "A spectator's" : "My own", viewer: {} };
  if (!isOver(match) && !(powers.look && match.mySeat === null)) return [own];
  const others = match.seats.filter(({ index, player }) => player && index !== match.mySeat);
  return [
    own,
    ...others.map((seat) => ({ label: `${seatName(seat)}'s`, viewer: { asSeat: seat.index } })),
    { label: "Everyone's: all the secrets", viewer: { wholeTruth: true } },
  ];
}

export const mayLook = () =>
  confirmed(
    "Look at secrets?",
    "This match isn't over. Its players and its record will show that you looked.",
    "Yes, look",
  );
