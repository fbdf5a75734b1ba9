import { head } from "../../art/figures.js";
import { gem } from "../../art/gems.js";
import * as art from "../../art/shapes.js";
import { h } from "../../dom.js";
import { capitalised, counted } from "../../words.js";

const { CREAM, GOLD, INK, PAINT, disc, dot, lettering, line, mirrored, outlined, placed, shape } =
  art;

export const LOOKS = {
  cinderella: { animal: "rabbit", colour: "BLUE", crowned: true },
  belle: { animal: "cat", colour: "YELLOW", crowned: true },
  ariel: { animal: "fox", colour: "GREEN", crowned: true },
  tiana: { animal: "bear", colour: "PURPLE", crowned: true },
};

const SYMBOLS = {
  START: [PAINT.GREEN.light, lettering("GO", 28)],
  GEM: [PAINT.PINK.main, placed(0, 1, 1.15, gem("BLUE"))],
  FRIEND_OR_FOE: [
    PAINT.PURPLE.main,
    art.turned(10, outlined(2.5, art.block(-15, -20, 30, 40, 5, CREAM)), lettering("?", 32)),
  ],
  TRADE: [
    PAINT.TEAL.main,
    [0, 180].map((angle) =>
      art.turned(angle, outlined(2.5, shape("M-16-14H4V-21L19-10 4 0V-6H-16Z", CREAM))),
    ),
  ],
  FINISH: [GOLD, placed(0, 2, 1.3, outlined(2, shape(art.CROWN, CREAM)))],
};

/** Draws a space of the track, with a radius of 34. */
export function space(symbol, number) {
  const [fill, mark] = SYMBOLS[symbol] ?? [CREAM, lettering(number, 24, "#b08a52")];
  return [
    dot(0, 5, 34, "#b98a4f"),
    disc(0, 0, 32, fill, { stroke: "#fff", "stroke-width": 4 }),
    mark,
  ];
}

const SECTOR_COLOURS = ["BLUE", "YELLOW", "GREEN", "PURPLE", "PINK"];

/** Draws the spinner, with numbers, or with the princesses if the last spin was for one. */
export function spinner(numbers, spin) {
  const isForPrincess = typeof spin?.result === "string";
  const values = isForPrincess ? Object.keys(LOOKS).map((key) => key.toUpperCase()) : numbers;
  const step = 360 / values.length;
  const rim = (degrees, radius) => {
    const angle = (degrees * Math.PI) / 180;
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  };
  const sectors = values.map((value, index) => {
    const [from, middle, to] = [0, 0.5, 1].map((part) => (index + part) * step);
    const face = isForPrincess
      ? placed(0, 25, 0.36, head(LOOKS[value.toLowerCase()]))
      : lettering(value, Math.min(26, 190 / values.length));
    const outline = `M0 0L${rim(from, 50)}A50 50 0 0 1 ${rim(middle, 50)}A50 50 0 0 1 ${rim(to, 50)}Z`;
    const fill = PAINT[SECTOR_COLOURS[index % SECTOR_COLOURS.length]].light;
    return [outlined(1.5, shape(outline, fill)), placed(...rim(middle, 34), 1, face)];
  });
  const needle = outlined(2, shape("M0-25 8-4 0 10-8-4Z", PAINT.RED.main), disc(0, 0, 4, GOLD));
  const angle = spin ? (values.indexOf(spin.result) + 0.5) * step : 0;
  return art.icon(
    60,
    [
      outlined(3, disc(0, 0, 57, GOLD)),
      sectors,
      art.turned(angle, h("g", { key: spin?.key ?? 0, class: spin?.key && "whirling" }, needle)),
    ],
    spin ? `The spinner shows ${capitalised(String(spin.result).toLowerCase())}` : "The spinner",
  );
}

const eyes = mirrored(dot(-10, -2, 3.2, INK));

const sun = [
  outlined(
    2.5,
    [0, 30, 60].map((angle) =>
      art.turned(angle, art.block(-28, -28, 56, 56, 5, PAINT.ORANGE.main)),
    ),
    disc(0, 0, 26, GOLD),
  ),
  [eyes, mirrored(dot(-16, 7, 4, "#ff8f8f")), line("M-8 8Q0 17 8 8", INK, 2.5)],
];

const stormCloud = [
  outlined(
    2.5,
    shape("M2 16-8 32H0L-3 43 13 25H5L10 16Z", GOLD),
    shape(
      "M-25 20A15 15 0 0 1-27-10 20 20 0 0 1 8-23 15 15 0 0 1 28-9 15 15 0 0 1 25 20Z",
      "#a9a4c9",
    ),
  ),
  [eyes, mirrored(line("M-16-11-6-7", INK, 2.5)), line("M-7 12Q0 5 7 12", INK, 2.5)],
];

export const card = ({ name, steps, count }) =>
  h(
    "div.drawn-card",
    { class: steps ? "friend" : "foe" },
    h("small", steps ? "A Friend!" : "A Foe!"),
    art.icon(46, steps ? sun : stormCloud),
    h("strong", capitalised(name)),
    h("span", steps ? `Move ahead ${steps}` : `Give away ${counted(count, "gem")}`),
  );
