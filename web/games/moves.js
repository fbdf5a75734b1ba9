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

/** The moves that every game gets controls for: an open move to type, and the optional moves. */
export const unlistedMoves = (view) => [
  view.moves.length > 0 &&
    view.match.openMovePrompt &&
    form(
      { key: "open move", class: "stack" },
      ({ notation }) => view.play({ notation: notation.trim(), isOpen: true }),
      h(
        "label",
        view.match.openMovePrompt,
        h("input", { name: "notation", required: true, autocomplete: "off", autocapitalize: "off" }),
      ),
      h("button.gold", "Play it"),
    ),
  view.optionalMoves.length > 0 &&
    h(
      "div.row",
      view.optionalMoves.map((move) =>
        h("button.small", { key: move.notation, onclick: () => view.play(move) }, move.label),
      ),
    ),
];

/** What the player has typed so far for the move with this notation. */
export const typedFor = ({ draft }, notation) => draft.words?.[notation] ?? "";

/** The form for a move that takes words, or only its button where the match takes none. */
export function moveForm(view, move, question = "Your words", look = "") {
  if (move.textUse === "NONE") return moveButton(view, move, look);
  const oninput = ({ target }) => {
    view.draft.words = { ...view.draft.words, [move.notation]: target.value };
    view.redraw();
  };
  // Setting the value at every redraw would disturb a phone's keyboard in mid-word.
  const after = (field) => {
    if (field.value === "") field.value = typedFor(view, move.notation);
  };
  const required = move.textUse === "REQUIRED";
  return form(
    { key: move.notation, class: "stack" },
    ({ text }) => view.play(move, text.trim() || null),
    h(
      "label",
      required ? question : `${question} (if you like)`,
      h("input", { name: "text", required, autocomplete: "off", dir: "auto", oninput, after }),
    ),
    h("button.move", { class: look }, move.label),
  );
}
