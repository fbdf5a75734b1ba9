// Any game without a drawing of its own: its table as a list, and its moves as buttons.

import { figure } from "../../art/figures.js";
import { block, oval, placed } from "../../art/shapes.js";
import { h } from "../../dom.js";
import { withSeatNames } from "../../parts/story.js";
import { moveForm } from "../moves.js";
import { everyField } from "./introspection.js";
import { fieldsOf } from "./values.js";

function board({ match, table: { summary, ...fields } }) {
  return h(
    "div.panel.plain",
    h("svg.cover", { viewBox: "0 0 320 170", "aria-hidden": true }, cover()),
    h("h2", withSeatNames(summary, match.seats)),
    fieldsOf(fields, match),
  );
}

function controls(view) {
  const control = (move) => {
    const named = { ...move, label: withSeatNames(move.label, view.match.seats) };
    return moveForm(view, named);
  };
  return h("div.row", view.moves.map(control));
}

const cover = () => [
  block(0, 0, 320, 170, 0, "#ccf4f4"),
  oval(160, 185, 210, 55, "#8fdcdc"),
  placed(120, 155, 1, figure({ animal: "cat", colour: "YELLOW" })),
  placed(200, 155, 1, figure({ animal: "bear", colour: "PURPLE" })),
];

export default {
  tagline: "One more game from this server's shelf.",
  scoreUnit: "point",
  looks: {},
  rules: {},
  fields: async (tableType) => ({
    edition: "",
    move: "",
    effect: "",
    table: await everyField(tableType),
  }),
  cover,
  board,
  controls,
  holdings: () => null,
  animate: () => [],
  sceneAfter: () => ({}),
};
