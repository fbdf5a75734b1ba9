import { gem } from "../../art/gems.js";
import * as art from "../../art/shapes.js";
import { h } from "../../dom.js";

const {
  CREAM,
  GOLD,
  INK,
  PAINT,
  block,
  disc,
  dot,
  line,
  mirrored,
  outlined,
  patch,
  placed,
  shape,
} = art;

export const LOOKS = {
  cinderella: { animal: "rabbit", colour: "TEAL", crowned: true },
  rapunzel: { animal: "fox", colour: "ORANGE", crowned: true },
  "sleeping-beauty": { animal: "bear", colour: "PINK", crowned: true },
  "snow-white": { animal: "cat", colour: "PURPLE", crowned: true },
};

export const TYPE_NAMES = {
  MAKE_UP: "Make-up",
  DRESS: "Dress",
  SHOES: "Shoes",
  ACCESSORY: "Accessory",
};

const GARMENTS = {
  MAKE_UP: (fill) => [
    shape("M-6-3V-14L6-22V-3Z", fill),
    block(-8, -4, 16, 9, 1, CREAM),
    block(-10, 4, 20, 17, 3, fill),
  ],
  DRESS: (fill) => [
    shape("M-6-5Q-18 6-20 17Q0 25 20 17Q18 6 6-5Z", fill),
    shape("M-6-5-10-19-4-20 0-15 4-20 10-19 6-5Z", fill),
    line("M-13 13Q0 18 13 13", "#fff", 2.5, { "stroke-dasharray": "0 5" }),
  ],
  SHOES: (fill) => [
    shape("M-17-15C-8-10-4 4 6 4Q20 6 21 15H0Q-6 12-12 1L-13 15H-17C-17 2-23-6-17-15Z", fill),
    disc(8, 4, 3.5, "#fff"),
  ],
  ACCESSORY: (fill) => [
    line("M-9-4C-11-23 11-23 9-4", INK, 3),
    shape("M-14-5H14L19 15Q19 19 14 19H-14Q-19 19-19 15Z", fill),
    line("M-15 1Q0 11 15 1", INK, 2),
    disc(0, 6, 3, "#fff"),
  ],
};

export const garment = (type, fill) => outlined(2.5, GARMENTS[type](fill));

/** Draws a card, 60 by 60. The badge in its corner gives its colour as a shape. */
export const itemFace = ({ itemType, colour }) => [
  outlined(2, block(-27, -27, 54, 54, 11, PAINT[colour].light)),
  placed(-2, 2, 0.95, garment(itemType, PAINT[colour].main)),
  placed(19, -19, 1, dot(0, 0, 12, "#fff"), placed(0, 0, 0.55, gem(colour))),
];

export const itemWords = ({ name, colour, itemType }) =>
  `${name} (${colour.toLowerCase()} ${TYPE_NAMES[itemType].toLowerCase()})`;

export const itemIcon = (item, note = "") =>
  art.icon(32, [h("title", item.name), itemFace(item)], itemWords(item) + note);

/** The four cards that she wore to a ball, with a point under each one that scored. */
export const scoredCards = ({ cards }) =>
  h(
    "ul.scored",
    cards.map(({ item, scored }) =>
      h("li", { class: !scored && "missed" }, itemIcon(item), h("b", scored ? "+1" : "0")),
    ),
  );

const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export const dieFace = (steps) => [
  outlined(3, block(-26, -26, 52, 52, 12, "#fff")),
  PIPS[steps - 1].map((pip) => dot(((pip % 3) - 1) * 13, (Math.floor(pip / 3) - 1) * 13, 5, INK)),
];

export const die = (roll) =>
  art.icon(
    38,
    h(
      "g",
      { key: roll?.key ?? 0, class: roll?.key && "tumbling" },
      art.turned(-8, dieFace(roll?.steps ?? 5)),
    ),
    roll ? `The die shows ${roll.steps}` : "The die",
  );

export const arrow = (from, to, fill) =>
  art.turned(
    (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI,
    outlined(2.5, shape("M-16-6H1V-15L18 0 1 15V6H-16Z", fill)),
  );

const carriage = outlined(
  2.5,
  shape("M-4-19 0-27 4-19Z", GOLD),
  shape("M-22-4C-22-25 22-25 22-4Q20 12 0 12T-22-4Z", CREAM),
  shape("M-7 2V-6A7 7 0 0 1 7-6V2Z", PAINT.PINK.main),
  mirrored([disc(-15, 15, 8, GOLD), dot(-15, 15, 2, INK)]),
);

const tower = outlined(
  2.5,
  shape("M-14 22V-5L-18-9V-21H-10V-15H-4V-21H4V-15H10V-21H18V-9L14-5V22Z", CREAM),
  shape("M-6 22V11A6 6 0 0 1 6 11V22Z", PAINT.PINK.main),
);

const MARKS = {
  PLUS_TWO: [GOLD, art.lettering("+2", 36)],
  DICE: [PAINT.TEAL.main, art.turned(12, placed(0, 0, 0.75, dieFace(5)))],
  CARRIAGE: [PAINT.ORANGE.main, carriage],
  CASTLE: [PAINT.PURPLE.main, tower],
};

/** Draws a space of the road, with a radius of 40. */
export function stone(space, next) {
  const plain =
    space.kind === "ARROW"
      ? arrow(space, next, PAINT.PINK.light)
      : art.lettering(space.number, 24, "#9a78c9");
  const [fill, mark] = MARKS[space.kind] ?? [CREAM, plain];
  const radius = space.kind === "SIMPLE" ? 29 : 38;
  return [
    dot(0, 5, radius + 2, "#8d62c9"),
    disc(0, 0, radius, fill, { stroke: "#fff", "stroke-width": 4 }),
    mark,
  ];
}

export const ballroom = () => [
  dot(0, 6, 104, "#8d62c9"),
  disc(0, 0, 102, "#ffe9a8", { stroke: "#fff", "stroke-width": 5 }),
  [0, 45, 90, 135, 180, 225, 270, 315].map((angle) =>
    art.turned(angle, patch("M0 0-19-96Q0-100 19-96Z", "#ffd45e")),
  ),
  disc(0, 0, 88, "none", {
    stroke: "#fff",
    "stroke-width": 6,
    "stroke-dasharray": "0 19.75",
    "stroke-linecap": "round",
  }),
  placed(0, -14, 2.6, outlined(1.3, shape(art.CROWN, PAINT.PINK.main))),
  placed(0, 56, 1, outlined(3, block(-62, -18, 124, 36, 18, CREAM)), art.lettering("The Ball", 26)),
];
