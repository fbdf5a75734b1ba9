import { GOLD, icon } from "../../art/shapes.js";
import { h } from "../../dom.js";
import { counted } from "../../words.js";
import { moveButton, movesOf } from "../moves.js";
import { ballsIn } from "./balls.js";
import { TYPE_NAMES, arrow, die, garment, itemIcon, itemWords, scoredCards } from "./pieces.js";

const CAUSES = {
  POINTS: "Someone reached the goal",
  EMPTY_PILE: "A pile of cards ran out",
  ROUND_LIMIT: "The rounds were used up",
};

export function whyItEnded(effects) {
  const cause = effects.findLast(({ lastRoundCause }) => lastRoundCause)?.lastRoundCause;
  return cause && `${CAUSES[cause]}, so the game ended.`;
}

export function task({ match, table, edition, moves, news }) {
  if (moves.length === 0) return news;
  if (table.glamourStage === "AT_FORK") return `Which way? ${counted(table.steps, "step")} to go.`;
  if (table.glamourStage === "CHOOSING_CASTLE") return "Fly to a castle!";
  return table.lastRoundCause
    ? `${CAUSES[table.lastRoundCause]}. Last round!`
    : `Race to ${counted(match.options.pointsToWin ?? edition.goalPoints, "point")}.`;
}

const isInFashion = (item, piles) =>
  piles.some(({ trend }) => trend?.itemType === item.itemType && trend.colour === item.colour);

const worn = (item, piles) =>
  h(
    "li.popping",
    { key: item.number, class: isInFashion(item, piles) && "in-fashion" },
    itemIcon(item, isInFashion(item, piles) ? ", in fashion" : ""),
  );

/** A column for each type of card: its trend, what she wears, and what she could wear instead. */
function wardrobe(view) {
  const { piles, wardrobes } = view.table;
  const outfit = wardrobes[view.match.mySeat]?.outfit;
  const swaps = movesOf(view, "GlamourWear");
  const wearing = (type) => outfit.find((item) => item.itemType === type);
  const row = (caption, cell) =>
    h("div.items", h("span.caption", caption), h("ul", { "aria-label": caption }, piles.map(cell)));
  const trendOf = ({ itemType, trend }) =>
    h(
      "li",
      trend
        ? itemIcon(trend)
        : icon(32, garment(itemType, "#fff"), `No ${TYPE_NAMES[itemType]} left`),
    );
  const swap = (move) => {
    const instead = ` instead of ${itemWords(wearing(move.item.itemType))}`;
    return moveButton(view, move, "square", h("span.unseen", "Wear"), itemIcon(move.item, instead));
  };
  const swapsOf = ({ itemType }) =>
    h("li", swaps.filter(({ item }) => item.itemType === itemType).map(swap));
  return h(
    "div.wardrobe",
    row("In fashion", trendOf),
    outfit && row("You wear", ({ itemType }) => worn(wearing(itemType), piles)),
    swaps.length > 0 && row("Put on first?", swapsOf),
  );
}

function lastBall({ match, effects }) {
  const ball = ballsIn(effects).findLast(({ effect }) => effect.seat === match.mySeat);
  return ball && h("div.items.last-ball", h("span.caption", "Your last ball"), scoredCards(ball));
}

export function controls(view) {
  const { table, scene } = view;
  const { spaces } = view.edition.board;
  const here = spaces[table.wardrobes[table.seat].space];
  const each = (type, button) => movesOf(view, `Glamour${type}`).map(button);
  const ways = [
    ...each("TakeRoad", (move) =>
      moveButton(view, move, "small", icon(20, arrow(here, spaces[move.space], GOLD)), move.label),
    ),
    ...each("VisitCastle", (move) =>
      moveButton(view, move, "small", icon(24, garment(move.itemType, "#fff")), move.label),
    ),
  ];
  return [
    h(
      "div.chance.with-die",
      die(scene.roll),
      h(
        "div.stack",
        h("p.task", task(view)),
        each("Roll", (move) => moveButton(view, move, "gold huge")),
      ),
    ),
    ways.length > 0 && h("div.ways", ways),
    wardrobe(view),
    lastBall(view),
  ];
}

export function holdings({ table }, seat) {
  const { outfit, hand } = table.wardrobes[seat];
  return [
    h(
      "ul.outfit",
      { "aria-label": "Outfit" },
      outfit.map((item) => worn(item, table.piles)),
    ),
    hand.length > 0 &&
      h(
        "ul.hand",
        { "aria-label": "Hand" },
        hand.map((item) => h("li", itemIcon(item))),
      ),
  ];
}
