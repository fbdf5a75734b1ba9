// Legal moves as things to click.

import { h } from "../dom.js";
import { form } from "../parts/forms.js";

export const movesOf = (view, type) => view.moves.filter((move) => move.__typename === type);

export const moveButton = (view, move, look, ...content) =>
  h(
    "button.move",
    { key: move.notation, class: look, onclick: () => view.play(move) },
    content.length ? content : move.label,
  );

/** For a move that takes words. */
export const moveForm = (view, move, question = "Your words", look = "") =>
  form(
    { key: move.notation, class: "stack" },
    ({ text }) => view.play(move, text.trim() || null),
    h(
      "label",
      move.textUse === "OPTIONAL" ? `${question} (if you like)` : question,
      h("input", { name: "text", required: move.textUse === "REQUIRED", autocomplete: "off" }),
    ),
    h("button.move", { class: look }, move.label),
  );
