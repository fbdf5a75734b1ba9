// Who plays with whom, and who is still in. A side is a team, or a seat without one.

export const gaveUp = (seat) => seat.resigned || Boolean(seat.forfeited);

export const isPerson = (seat) => Boolean(seat.player) && !seat.player.isBot;

export const sideOf = (seats, seat) =>
  seats.filter((other) => other === seat || (seat.team !== null && other.team === seat.team));

export const partnersOf = (seats, seat) => sideOf(seats, seat).filter((other) => other !== seat);

export const sidesOf = (seats) =>
  seats.filter((seat) => sideOf(seats, seat)[0] === seat).map((seat) => sideOf(seats, seat));

/** The sides that are still in. A team is out once one of its partners gives up. */
export const sidesLeft = (seats) => sidesOf(seats).filter((side) => !side.some(gaveUp));
