// Which match a record is of, and who won. A record holds no names, and may be anyone's invention.

import { h } from "../dom.js";
import { listed, moment, spelledOut } from "../words.js";

const inWords = (key) => spelledOut(String(key).slice(0, 80).replaceAll("-", " "));
const titled = (key) => inWords(key).replace(/\b\w/g, (letter) => letter.toUpperCase());
const contentOf = (entry) => entry?.body ?? entry?.seen ?? {};

function seatNamed(record, seat) {
  const effects = record.entries.flatMap((entry) => contentOf(entry).effects ?? []);
  // An early start numbers the seats anew, so those who sat down before it had other numbers.
  const early = effects.findIndex((effect) => effect?.type === "SeatsRemoved");
  const numberAt = (index) => (index < early ? effects[early].seatsStaying?.[seat] : seat);
  const taken = effects.findLast((one, at) => one?.type === "SeatTaken" && one.seat === numberAt(at));
  const name = taken?.characterKey ? titled(taken.characterKey) : `Player ${Number(seat) + 1}`;
  return taken?.isBot ? `${name} (a bot)` : name;
}

function outcome(record) {
  if (record.status === "ABANDONED") return "it was stopped, and nobody won";
  if (record.status !== "FINISHED") return "it wasn't over yet";
  const winners = record.standings.filter(({ place }) => place === 1);
  const names = listed(winners.map(({ seat }) => seatNamed(record, seat)));
  return winners.length > 1 ? `${names} shared first place` : `${names || "nobody"} won`;
}

export function recordSummary(record) {
  const { at } = contentOf(record.entries[0]);
  const when = typeof at === "string" && Date.parse(at) ? `, from ${moment(at)}` : "";
  return h(
    "section.panel.summary",
    h("h2", "Which match is it?"),
    h("p", `A match of ${titled(record.gameId)}${when}. The record says that ${outcome(record)}.`),
    h("small", "Its number is ", h("span.code", record.matchId.slice(0, 80))),
  );
}
