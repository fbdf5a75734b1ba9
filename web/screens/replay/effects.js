// The effects that set a table and sign its moves, which the server words for programmers.

import { listed, playerName, seatName, spelledOut } from "../../words.js";

/** The fields to add to an entry's, so that its effects can be put in words. */
export const EFFECT_FIELDS = `referee { name isBot } effects {
  ... on OptionsChosen { chosenOptionsJson } ... on SeatFreed { byHost }
  ${["SeatOffered", "SeatReserved", "SeatTaken", "SeatFreed", "SeatDeclined", "FirstSeatNamed"]
    .concat("SignerSeated", "SeatCommitted", "ShareAdded", "ShareSkipped", "EntropyAdded")
    .map((kind) => `... on ${kind} { seat }`)
    .join(" ")} }`;

function options(json) {
  const words = ([name, value]) =>
    `${spelledOut(name)}: ${{ true: "yes", false: "no" }[value] ?? value}`;
  const chosen = Object.entries(JSON.parse(json)).map(words);
  return chosen.length > 0 && `The table's choices are ${listed(chosen)}.`;
}

const sitsDown = ({ player, character }) =>
  `${player.isBot ? "A bot" : playerName(player)} sits down${character ? ` as ${character.name}` : ""}.`;

const WORDS = {
  OptionsChosen: ({ chosenOptionsJson }) => options(chosenOptionsJson),
  SeatOffered: () => "A seat is kept for an invited player.",
  SeatReserved: () => "A seat is kept for a player of the last match.",
  SeatTaken: (_, seat) => sitsDown(seat),
  SeatFreed: ({ byHost }) => (byHost ? "The host frees a seat." : "A player leaves the table."),
  SeatDeclined: () => "An invited player says no, so that seat is free.",
  FirstSeatNamed: (_, seat) => `The host says that ${seatName(seat)} goes first.`,
  MatchSigned: () => "In this match, players can sign their own moves.",
  SignerSeated: (_, seat) => `${seatName(seat)} will sign every move.`,
  SeatCommitted: (_, seat) => `${seatName(seat)} seals a secret stock of luck, and is ready to sign.`,
  SeatsFrozen: () => "Everyone is here, and the seats can't change any more.",
  ShareAdded: (_, seat) => `${seatName(seat)} adds a piece of luck.`,
  EntropyAdded: (_, seat) => `${seatName(seat)} adds a piece of luck.`,
  ShareSkipped: (_, seat) => `A piece of ${seatName(seat)}'s luck goes unused.`,
  BanksCounted: () => null, // Each seat's card shows its bank.
  ProofAccepted: () => null, // The entry's heading says that it was signed.
};

/** `frame` is the match just after the effect's entry. Gives nothing for one not worth a line. */
export function effectWords(effect, { seats }) {
  const words = WORDS[effect.__typename];
  return words ? words(effect, seats[effect.seat]) : effect.text;
}
