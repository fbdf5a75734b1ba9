// The pictures by which children who can't read know their own profiles. They are no animals, since
// those are a match's figures.

import { h } from "../dom.js";
import { CROWN, HEART, PAINT, STAR, disc, outlined, placed, shape } from "./shapes.js";

const MOON = "M5-17A17 17 0 1 0 17 6 14 14 0 0 1 5-17Z";
const FISH = "M-19 0Q-6-19 9-4L18-11V11L9 4Q-6 19-19 0Z";
const HOUSE = "M0-18 18-1H12V15H4V4H-4V15H-12V-1H-18Z";
const TREE = "M0-19 10-5H6L15 9H4V17H-4V9H-15L-6-5H-10Z";
const BOLT = "M5-19-12 3H-2L-5 19 12-4H2Z";

const BADGES = [
  ["RED", HEART],
  ["BLUE", STAR],
  ["PURPLE", MOON],
  ["GREEN", TREE],
  ["ORANGE", FISH],
  ["PINK", CROWN, 1.15],
  ["TEAL", HOUSE],
  ["YELLOW", BOLT],
];

export function badgeOf({ badge }) {
  const [colour, outline, scale = 1] = BADGES[badge % BADGES.length];
  return h(
    "svg.badge",
    { viewBox: "-30 -30 60 60", "aria-hidden": true },
    disc(0, 0, 28, PAINT[colour].main, { stroke: "#fff", "stroke-width": 3 }),
    placed(0, 0, scale, outlined(2.5, shape(outline, "#fff"))),
  );
}
