import { GOLD, icon } from "../../art/shapes.js";
import { h } from "../../dom.js";
import { counted } from "../../words.js";
import { moveButton, movesOf } from "../moves.js";
import { TYPE_NAMES, arrow, die, garment, itemIcon } from "./pieces.js";

function task({ table, edition, moves, news }) {
  if (moves.length === 0) return news;
  if (table.glamourStage === "AT_FORK") return `Which way? ${counted(table.steps, "step")} to go.`;
  if (table.glamourStage === "CHOOSING_CASTLE") return "Fly to a castle!";
  return table.lastRoundCause
    ? "This is the last round!"
    : `Race to ${counted(edition.goalPoints, "point")}.`;
}

const trends = (piles) =>
  h(
    "div.row.items",
    h("span.caption", "In fashion"),
    piles.map(({ itemType, trend }) =>
      trend
        ? itemIcon(trend)
        : icon(32, garment(itemType, "#fff"), `No ${TYPE_NAMES[itemType]} left`),
    ),
  );

export function controls(view) {
  const { table, scene } = view;
  const { spaces } = view.edition.board;
  const here = spaces[table.wardrobes[table.seat].space];
  const each = (type, button) => movesOf(view, `Glamour${type}`).map(button);
  const swaps = each("Wear", (move) =>
    moveButton(view, move, "square", h("span.unseen", "Wear"), itemIcon(move.item)),
  );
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
    swaps.length > 0 && h("div.row.items", h("span.caption", "Put on first?"), swaps),
    trends(table.piles),
  ];
}

export function holdings({ table }, seat) {
  const { outfit, hand } = table.wardrobes[seat];
  const isInFashion = (item) =>
    table.piles.some(
      ({ trend }) => trend?.itemType === item.itemType && trend.colour === item.colour,
    );
  const worn = outfit.map((item) =>
    h(
      "li.popping",
      { key: item.number, class: isInFashion(item) && "in-fashion" },
      itemIcon(item, isInFashion(item) ? ", in fashion" : ""),
    ),
  );
  return [
    h("ul.outfit", { "aria-label": "Outfit" }, worn),
    hand.length > 0 &&
      h(
        "ul.hand",
        { "aria-label": "Hand" },
        hand.map((item) => h("li", itemIcon(item))),
      ),
  ];
}
