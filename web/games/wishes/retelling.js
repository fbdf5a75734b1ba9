// The server's sentences give a written wish's number, since its words must stay erasable.

import { isolated } from "../../words.js";

const WRITTEN = /written wish (\d+)/g;

const cardsIn = ({ wish, wishes = [], wishesShared = [] }) =>
  [wish, ...wishes, ...wishesShared.map((shared) => shared.wish)].filter(Boolean);

export function retell(effects) {
  const words = new Map(effects.flatMap(cardsIn).map((card) => [card.number, card.written?.text]));
  const quoted = (_, number) => {
    const text = words.get(Number(number));
    return text ? `“${isolated(text)}”` : "a player's own wish";
  };
  return new Map(
    effects
      .filter(({ text }) => text.includes("written wish"))
      .map((effect) => [effect, effect.text.replace(WRITTEN, quoted)]),
  );
}
