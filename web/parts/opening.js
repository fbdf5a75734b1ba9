import { listed, seatName } from "../words.js";

/** What a full table waits for before it starts: its players' devices, which need no help. */
export function openingWords({ seats, mySeat }) {
  const awaited = seats.filter((seat) => seat.openingStep && seat.index !== mySeat);
  if (awaited.length === 0) return "Shuffling…";
  const verb = awaited.length > 1 ? "have" : "has";
  return `Shuffling… The match starts as soon as ${listed(awaited.map(seatName))} ${verb} it open too.`;
}
