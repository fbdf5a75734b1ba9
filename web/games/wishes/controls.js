import { icon, star } from "../../art/shapes.js";
import { h } from "../../dom.js";
import { isolated } from "../../words.js";
import { moveForm, movesOf, typedFor } from "../moves.js";
import { wordsOf } from "./pieces.js";
import { placing } from "./placing.js";
import { unseenRound } from "./results.js";

/** The controls for writing wishes. "Ready" first sends a typed wish, or says why it can't. */
function writing(view) {
  const [[write], [ready]] = [movesOf(view, "WishesWrite"), movesOf(view, "WishesReady")];
  if (!ready) return null;
  const typed = typedFor(view, "write").trim();
  const isWriting = Boolean(write && typed);
  const finish = async () => {
    if (!isWriting || (await view.play(write, typed))) await view.play(ready);
  };
  return [
    write && moveForm(view, write, "What do you wish for?", ""),
    !write && view.table.blanksLeft > 0 && h("p", "This table plays with the printed wishes."),
    !write && typed && h("p", `The blank cards ran out before “${isolated(typed)}” got one.`),
    h("button.move.gold", { onclick: finish }, isWriting && "Add my wish, and ", ready.label),
  ];
}

function onward(view, round) {
  const onclick = () => {
    view.draft.roundSeen = round;
    view.redraw();
  };
  return h("button.move.gold.onward", { key: "onward", onclick }, `On to round ${round + 1}`);
}

export function task(view) {
  if (unseenRound(view)) return `See how round ${unseenRound(view)} ended.`;
  const each = view.match.seats.length === 3 ? "two wishes" : "one wish";
  return {
    WRITING: "Tap the yellow button when you are ready.",
    GIVING: `Pick ${each} for each friend. One is left over.`,
    RANKING: "Give 4 stars to the wish you love most, and 1 to your last.",
    SHARING: "Tap the yellow button to share your ranking.",
  }[view.table.stage];
}

function confirmation(view) {
  const { slots, move, displaced } = placing(view);
  if (slots.length === 0) return null;
  const label = view.table.stage === "GIVING" ? "Give my wishes" : "Keep this ranking";
  const { hand, received } = view.table.diaries[view.match.mySeat].secrets;
  const unpicked = [...hand, ...received].find(({ number }) => displaced.includes(number));
  return [
    h(
      "p.task",
      { role: "status", class: unpicked && "unpicked" },
      unpicked ? `To make room, “${isolated(wordsOf(unpicked))}” is no longer picked.` : task(view),
    ),
    h("button.move.gold", { disabled: !move, onclick: () => view.play(move) }, label),
  ];
}

export function controls(view) {
  const unseen = unseenRound(view);
  if (unseen) return onward(view, unseen);
  return [
    writing(view),
    confirmation(view),
    movesOf(view, "WishesShare").map((move) => moveForm(view, move, "Tell them why", "gold")),
  ];
}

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
