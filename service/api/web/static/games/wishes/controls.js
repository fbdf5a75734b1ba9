import { icon, star } from "../../art/shapes.js";
import { h } from "../../dom.js";
import { moveButton, moveForm, movesOf } from "../moves.js";
import { placing } from "./placing.js";

function confirmation(view) {
  const { slots, move } = placing(view);
  if (slots.length === 0) return null;
  const each = view.match.seats.length === 3 ? "two wishes" : "one wish";
  const [task, label] =
    view.table.stage === "GIVING"
      ? [`Pick ${each} for each friend. One is left over.`, "Give my wishes"]
      : ["Give 4 stars to the wish you love most, and 1 to your last.", "Keep this ranking"];
  return [
    h("p.task", task),
    h("button.move.gold", { disabled: !move, onclick: () => view.play(move) }, label),
  ];
}

export const controls = (view) => [
  movesOf(view, "WishesWrite").map((move) => moveForm(view, move, "What do you wish for?", "")),
  movesOf(view, "WishesReady").map((move) => moveButton(view, move, "gold")),
  confirmation(view),
  movesOf(view, "WishesShare").map((move) => moveForm(view, move, "Tell them why", "gold")),
];

export function holdings({ table }, seat) {
  const { stars, results } = table.diaries[seat];
  return h(
    "p.tally",
    h(
      "span.with-portrait",
      icon(21, star(), "Stars this round:"),
      h("b.popping", { key: stars }, stars),
    ),
    results.length > 0 && h("small", `Rounds: ${results.map(({ points }) => points).join(" + ")}`),
  );
}
