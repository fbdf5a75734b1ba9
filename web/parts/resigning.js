// What would follow if the player resigned now. It mirrors domain/match/endings.py.

import { listed, seatName } from "../words.js";
import { gaveUp, isPerson, partnersOf, sidesLeft, sidesOf } from "./sides.js";

const namesOf = (seats) => listed(seats.map(seatName));

function outcome(before, mySeat) {
  const seats = before.with(mySeat, { ...before[mySeat], resigned: true });
  const people = seats.filter(isPerson);
  const isDeserted = people.every(gaveUp);
  const isContest = sidesOf(seats).length > 1;
  if (isDeserted && (people.length < 2 || !isContest))
    return "The match ends now, and nobody wins.";
  if (!isContest) return "A bot plays on for you, and the others carry on.";
  const partners = partnersOf(seats, seats[mySeat]);
  const together = partners.length > 0 ? ` Your team, with ${namesOf(partners)}, is out too.` : "";
  const left = sidesLeft(seats);
  if (left.length > 1 && !isDeserted)
    return `A bot plays on for you, and you finish behind everyone who stays.${together}`;
  const winners = left.flat();
  return `The match ends now, and ${namesOf(winners)} ${winners.length > 1 ? "win" : "wins"}.${together}`;
}

export function ifSheResigns({ seats, mySeat, rated, voided }) {
  const cost = rated && !voided ? " It counts as a loss on the leaderboard." : "";
  return outcome(seats, mySeat) + cost;
}
