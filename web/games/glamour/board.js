import { figure } from "../../art/figures.js";
import { movers } from "../../art/movers.js";
import {
  PALACE_GARDEN,
  castle,
  distance,
  distanceToRoad,
  garden,
  ground,
} from "../../art/scenery.js";
import * as art from "../../art/shapes.js";
import { h } from "../../dom.js";
import { scoreLine } from "../../parts/seats.js";
import { counted, seatName, spelledOut } from "../../words.js";
import {
  LOOKS,
  TYPE_NAMES,
  arrow,
  ballroom,
  garment,
  itemFace,
  itemIcon,
  scoredCards,
  stone,
} from "./pieces.js";

const { CREAM, GOLD, PAINT, block, line, outlined, placed } = art;
const LAWN = "#dcc6fa";
const ROOFS = { MAKE_UP: "PINK", DRESS: "PURPLE", SHOES: "TEAL", ACCESSORY: "ORANGE" };
const landscapes = new WeakMap();

const typeSoldAt = (space) => space.kind.match(/^(.+)_CASTLE$/)?.[1];

function landmark(space, spaces) {
  const type = typeSoldAt(space);
  if (type) return placed(0, 0, 0.8, castle(PAINT[ROOFS[type]].main));
  return space.kind === "BALL" ? ballroom() : stone(space, spaces[space.roads[0]]);
}

function landscape({ size, spaces }) {
  const gapAt = (space) =>
    Math.min(...spaces.filter((other) => other !== space).map((other) => distance(space, other)));
  const scale = Math.min(size / 900, ...spaces.map((space) => gapAt(space) / 125));
  const scaleOf = (space) => (space.kind === "BALL" ? Math.min(scale, gapAt(space) / 170) : scale);
  const roads = spaces.flatMap((from) => from.roads.map((to) => [from, spaces[to]]));
  const path = roads.map(([from, to]) => `M${from.x} ${from.y}L${to.x} ${to.y}`).join("");
  const radiusOf = (space) =>
    (space.kind === "BALL" ? 104 : typeSoldAt(space) ? 62 : 36) * scaleOf(space);
  const roomAt = (point) =>
    Math.min(
      ...roads.map((road) => distanceToRoad(point, ...road) - 26 * scale),
      ...spaces.map((space) => distance(point, space) - radiusOf(space) - 10 * scale),
    );
  const signposts = roads.map(([from, to]) => {
    const share = 0.5 + (radiusOf(from) - radiusOf(to)) / (2 * distance(from, to));
    const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
    const [x, y] = [from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share];
    return placed(x, y, scale, art.turned(angle, line("M-4-9 5 0-4 9", "#7a4bc4", 5)));
  });
  const edges = spaces.flatMap(({ x, y }) => [x, y, size - x, size - y]);
  const margin = Math.max(0, 125 * scale - Math.min(...edges));
  const side = size + 2 * margin;
  const drawing = h(
    "g",
    ground(size, LAWN),
    art
      .scatter(8, size, size)
      .map(({ x, y, luck }) => art.dot(x, y, size * (0.1 + luck / 8), "#f6d5f0", 0.55)),
    garden(PALACE_GARDEN, size, size, Math.max(scale * 0.9, size / 1600), roomAt),
    line(path, "#b797e6", 46 * scale),
    line(path, "#fff4fb", 36 * scale),
    signposts,
    spaces.map((space) => placed(space.x, space.y, scaleOf(space), landmark(space, spaces))),
  );
  return { drawing, scale, viewBox: `${-margin} ${-margin} ${side} ${side}` };
}

/** `side` is 1 or -1: the trend hangs beside the castle, where no visitor hides it. */
const shopSign = ({ itemType, trend, count }, side) => [
  placed(
    0,
    62,
    1,
    outlined(2.5, block(-70, -15, 140, 30, 15, CREAM)),
    art.lettering(`${TYPE_NAMES[itemType]} · ${count}`, 19),
  ),
  trend && placed(side * 76, -52, 1.2, h("g.popping", { key: trend.number }, itemFace(trend))),
];

/** Draws a place on the board to tap for a move. The same move is a button among the controls. */
function target(view, move, scale) {
  const { spaces } = view.edition.board;
  const [from, to] = [spaces[view.table.wardrobes[view.table.seat].space], spaces[move.space]];
  return h(
    "g.target",
    { key: move.notation, onclick: () => view.play(move) },
    h("title", move.label),
    placed(
      to.x,
      to.y,
      scale,
      h("circle.pulsing", {
        r: move.itemType ? 92 : 52,
        fill: "#ffcf3f30",
        stroke: "#e0287d",
        "stroke-width": 7,
      }),
      !move.itemType && [art.dot(0, 0, 36, GOLD), placed(0, 0, 1.4, arrow(from, to, "#fff"))],
    ),
  );
}

function popUp({ item, ball }, seats) {
  if (item)
    return h(
      "div.drawn-card.friend",
      h("small", "Something new!"),
      itemIcon(item),
      h("strong", item.name),
    );
  if (!ball) return null;
  const { seat, fabulous, points } = ball.effect;
  return h(
    "div.drawn-card.friend.ball",
    h("small", `${seatName(seats[seat])} at the ball`),
    h("strong", fabulous ? "FABULOUS!" : points ? "In fashion!" : "Next time!"),
    scoredCards(ball),
    h("span", counted(points, "point")),
  );
}

export function board(view) {
  const { match, edition, table, scene } = view;
  if (!landscapes.has(edition)) landscapes.set(edition, landscape(edition.board));
  const { drawing, scale, viewBox } = landscapes.get(edition);
  const { spaces, size } = edition.board;
  const princesses = table.wardrobes.map(({ seat, space, outfit }) => ({
    seat,
    at: spaces[space],
    look: LOOKS[match.seats[seat].character.key],
    gown: outfit.find((item) => item.itemType === "DRESS").colour,
    isMine: seat === match.mySeat,
    isAwaited: match.waitingFor.includes(seat),
  }));
  const whereabouts = princesses.map(
    ({ seat, at }) =>
      `${seatName(match.seats[seat])} is on space ${at.number}: ${spelledOut(at.kind)}.`,
  );
  return [
    view.isLive && scoreLine(LOOKS, match),
    h(
      "svg.map",
      { viewBox, role: "img", "aria-label": `The roads. ${whereabouts.join(" ")}` },
      drawing,
      table.piles.map((pile) =>
        placed(
          spaces[pile.space].x,
          spaces[pile.space].y,
          scale,
          shopSign(pile, spaces[pile.space].x > size / 2 ? 1 : -1),
        ),
      ),
      movers(princesses, scale),
      view.moves.filter((move) => "space" in move).map((move) => target(view, move, scale)),
    ),
    popUp(scene, match.seats),
  ];
}

export const cover = () => [
  block(0, 0, 320, 170, 0, "#ffd3ea"),
  art
    .scatter(16, 320, 110)
    .map(({ x, y, luck }) => placed(x, y, 0.4 + luck / 2, art.patch(art.SPARKLE, "#fff"))),
  art.oval(160, 180, 210, 55, LAWN),
  art.oval(160, 156, 90, 16, "#ffe9a8"),
  placed(128, 156, 1.05, figure(LOOKS["snow-white"], "RED")),
  placed(196, 156, 1.05, figure(LOOKS["sleeping-beauty"], "BLUE")),
  placed(46, 52, 1.3, art.turned(-14, garment("DRESS", PAINT.GREEN.main))),
  placed(48, 116, 1, garment("SHOES", PAINT.BLUE.main)),
  placed(274, 50, 1.1, art.turned(12, garment("ACCESSORY", GOLD))),
  placed(276, 114, 1, art.turned(16, garment("MAKE_UP", PAINT.RED.main))),
];
