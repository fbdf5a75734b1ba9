// Which cards scored at the ball (GL-12). The ball's own effect gives only the points.

import { listed } from "../../words.js";
import { TYPE_NAMES } from "./pieces.js";

const TYPES = Object.keys(TYPE_NAMES);

/** Each visit in a match's effects so far, as `{ effect, cards: [{ item, scored }] }`. */
export function ballsIn(effects) {
  const [outfits, trends, balls] = [[], {}, []];
  for (const effect of effects) {
    const { seat, item } = effect;
    switch (effect.__typename) {
      case "GlamourItemDealt":
      case "GlamourItemWorn":
        outfits[seat] = { ...outfits[seat], [item.itemType]: item };
        break;
      case "GlamourItemTaken":
        trends[item.itemType] = null; // It was the trend, and may have been the last.
        break;
      case "GlamourTrendSet":
        trends[item.itemType] = item.colour;
        break;
      case "GlamourBallAttended": {
        const cards = TYPES.map((type) => outfits[seat][type]).map((item) => ({
          item,
          scored: effect.fabulous || item.colour === trends[item.itemType],
        }));
        balls.push({ effect, cards });
      }
    }
  }
  return balls;
}

export function whatScored({ effect, cards }) {
  const colourOf = ({ item }) => item.colour.toLowerCase();
  if (effect.fabulous) return `All four cards are ${colourOf(cards[0])}.`;
  const names = cards
    .filter(({ scored }) => scored)
    .map((card) => `${colourOf(card)} ${TYPE_NAMES[card.item.itemType].toLowerCase()}`);
  return names.length > 0 ? `In fashion: the ${listed(names)}.` : "No card was in fashion.";
}

export const retell = (effects) =>
  new Map(ballsIn(effects).map((ball) => [ball.effect, `${ball.effect.text} ${whatScored(ball)}`]));
