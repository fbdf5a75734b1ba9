// Why a match ended, or why someone is out of it, where the scores alone would mislead.

import { listed, seatName } from "../words.js";
import { gaveUp, partnersOf, sidesLeft } from "./sides.js";

const FORFEITED = {
  IDLE: "didn't move for too long",
  ERASED: "left for good",
  BANNED: "got banned during this match",
  REFEREE: "got ruled out by a referee",
  TIME: "ran out of time",
};
const ABANDONED = {
  IDLE: "Nobody moved for too long.",
  REFEREE: "A referee ended it.",
  RESTORED: "The server had to go back to a backup, so it couldn't go on.",
};

function whyGivenUp(seat, mySeat) {
  const name = seat.index === mySeat ? "You" : seatName(seat);
  return `${name} ${seat.resigned ? "resigned" : FORFEITED[seat.forfeited]}.`;
}

/** Says why the player is out of a running match. `quitter` is the own seat, or a partner's. */
export const whySheIsOut = ({ mySeat }, quitter) =>
  `${whyGivenUp(quitter, mySeat)} ${
    quitter.index === mySeat ? "A bot plays on for you." : "Your team can no longer win."
  }`;

export function howItEnded({ status, seats, mySeat, voided, standings }, effects) {
  if (voided) return "Nobody wins or loses. The replay shows the ruling, and why.";
  const quitters = seats.filter(gaveUp);
  const sentences = quitters.map((seat) => whyGivenUp(seat, mySeat));
  if (status === "ABANDONED") {
    const reason = ABANDONED[effects.findLast((each) => each.abandonReason)?.abandonReason];
    return [...sentences, reason, "Nobody wins or loses."].filter(Boolean).join(" ");
  }
  const winners = standings.filter(({ place }) => place === 1).map(({ seat }) => seats[seat]);
  const partners = seats.filter((seat) => !gaveUp(seat) && partnersOf(seats, seat).some(gaveUp));
  if (partners.length > 0 && sidesLeft(seats).length > 0)
    sentences.push(`That put ${listed(partners.map(seatName))} out too.`);
  if (winners.length === 0) sentences.push("The game won this time. Try again!");
  else if (quitters.length > 0 && !winners.some(gaveUp))
    sentences.push("Whoever stays finishes ahead, whatever the score.");
  if (quitters.length === 0 && winners.length > 1) {
    const isOneTeam = winners.every(({ team }) => team !== null && team === winners[0].team);
    sentences.push(isOneTeam ? "Partners win together." : "It's a tie for first place.");
  }
  return sentences.join(" ");
}
