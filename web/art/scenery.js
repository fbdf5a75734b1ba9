// Castles and gardens. Each is drawn around (0, 0).

import * as art from "./shapes.js";

const { GOLD, INK, PAINT, block, dot, line, mirrored, outlined, patch, placed, shadow, shape } =
  art;
const STONE = "#fff3f6";

const archway = (x, y, half, height, fill) =>
  shape(
    `M${x - half} ${y}v${half - height}a${half} ${half} 0 0 1 ${2 * half} 0v${height - half}Z`,
    fill,
  );

function tower(x, top, half, roof) {
  const peak = top - half * 2.4;
  return [
    block(x - half, top, 2 * half, 60 - top, 2, STONE),
    patch(`M${x + half - 7} ${top}h6V59h-6Z`, "#e3c9ec"),
    shape(`M${x} ${peak}v-15l15 5-15 5`, GOLD),
    shape(
      `M${x - half - 6} ${top}Q${x - 5} ${top - half} ${x} ${peak}Q${x + 5} ${top - half} ${x + half + 6} ${top}Z`,
      roof,
    ),
    archway(x, top + 27, 5, 16, GOLD),
  ];
}

/** About 160 wide and 170 tall. */
export const castle = (roof = PAINT.PINK.main) => [
  shadow(60, 86),
  outlined(
    3,
    tower(0, -42, 21, roof),
    shape("M-45 60V-2H-33V6H-21V-2H-7V6H7V-2H21V6H33V-2H45V60Z", STONE),
    mirrored(tower(-56, -8, 17, roof)),
    archway(0, 60, 16, 40, "#7a4bc4"),
    line("M0 21V60", INK, 2),
  ),
];

const tree = (leaves, fruit) => [
  shadow(30, 24),
  block(-4, 8, 8, 23, 3, "#94613f"),
  [dot(-14, 2, 16, leaves), dot(14, 2, 16, leaves), dot(0, -14, 20, leaves)],
  dot(-6, -19, 10, "#fff", 0.2),
  [dot(-14, 4, 3, fruit), dot(8, -14, 3, fruit), dot(14, 6, 3, fruit)],
];

const flower = (petals) => [
  [0, 72, 144, 216, 288].map((angle) => art.turned(angle, dot(0, -6, 4.5, petals))),
  dot(0, 0, 3.5, GOLD),
];

const toadstool = () => [
  block(-4, -2, 8, 13, 3, art.CREAM),
  patch("M-14 1C-14-17 14-17 14 1Z", PAINT.RED.main),
  [dot(-6, -4, 2.2, "#fff"), dot(2, -8, 2, "#fff"), dot(7, -3, 1.8, "#fff")],
];

const tuft = () => line("M-7 4-9-3M0 4V-7M7 4 9-3", "#3f9e5b", 2.5, { opacity: 0.6 });

const pond = () => [
  art.oval(0, 0, 44, 24, "#7fd6f2", { stroke: "#d9f6ff", "stroke-width": 5 }),
  line("M-26 0q5-5 10 0t10 0M2 10q5-5 10 0t10 0", "#fff", 2),
  art.oval(16, -7, 10, 5, "#3fae6a"),
  placed(16, -10, 0.6, flower("#ffd1e6")),
];

export const MEADOW = {
  large: [tree("#3fae6a", "#ff6b6b"), tree("#ffa9cf", "#fff"), tree("#2f9a6d", GOLD), pond()],
  small: [flower("#fff"), tuft(), flower("#ffa9cf"), tuft(), toadstool()],
};

export const PALACE_GARDEN = {
  large: [tree("#f590c2", "#fff"), tree("#b48cf2", "#fff"), tree("#5cc3ad", "#ffd1e6"), pond()],
  small: [flower("#fff"), patch(art.SPARKLE, "#fff"), flower("#f877b4")],
};

/** Plants a garden wherever `roomAt(point)`, the distance to anything that matters, allows. */
export function garden({ large, small }, width, height, scale, roomAt) {
  const planted = [];
  for (const spot of art.scatter(420, width, height)) {
    const toEdge = Math.min(spot.x, spot.y, width - spot.x, height - spot.y);
    const toPlants = planted.map((other) => distance(spot, other) - other.radius);
    const room = Math.min(roomAt(spot), toEdge, ...toPlants) / scale;
    const kinds = room > 44 ? large : spot.luck < 0.4 && room > 18 && small;
    if (!kinds) continue;
    const drawing = kinds[planted.length % kinds.length];
    planted.push({ ...spot, drawing, radius: (kinds === large ? 42 : 20) * scale });
  }
  return planted.map(({ x, y, drawing }) => placed(x, y, scale, drawing));
}

/** It reaches past the canvas, to fill a frame of any shape. */
export const ground = (size, fill) => block(-10 * size, -10 * size, 21 * size, 21 * size, 0, fill);

export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export function distanceToRoad(point, from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.max(0, Math.min(1, along));
  return distance(point, { x: from.x + share * dx, y: from.y + share * dy });
}
