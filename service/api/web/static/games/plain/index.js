// Any game without a drawing of its own: its table as a list, and its moves as buttons.

import { figure } from "../../art/figures.js";
import { block, oval, placed } from "../../art/shapes.js";
import { h } from "../../dom.js";
import { spelledOut } from "../../words.js";
import { moveButton, moveForm } from "../moves.js";
import { tableFields } from "./introspection.js";

function shown(value) {
  if (value === null) return h("span.chip", { role: "img", "aria-label": "Hidden or empty" }, "?");
  if (typeof value === "boolean") return h("span.chip", value ? "Yes" : "No");
  if (typeof value !== "object") return h("bdi.chip", value);
  if (Array.isArray(value))
    return h(
      "ol.row",
      value.map((item) => h("li", shown(item))),
    );
  const fields = Object.entries(value).filter(([name]) => name !== "__typename");
  return h(
    "dl",
    fields.map(([name, field]) => [h("dt", spelledOut(name)), h("dd", shown(field))]),
  );
}

function board({ table: { summary, ...fields } }) {
  return h(
    "div.panel.plain",
    h("svg.cover", { viewBox: "0 0 320 170", "aria-hidden": true }, cover()),
    h("h2", summary),
    shown(fields),
  );
}

const controls = (view) =>
  h(
    "div.row",
    view.moves.map((move) => (move.textUse === "NONE" ? moveButton : moveForm)(view, move)),
  );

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
    table: await tableFields(tableType),
  }),
  cover,
  board,
  controls,
  holdings: () => null,
  animate: () => [],
  sceneAfter: () => ({}),
};
