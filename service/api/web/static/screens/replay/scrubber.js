import { INK, icon, line } from "../../art/shapes.js";
import { h } from "../../dom.js";

export function scrubber(version, last, goTo) {
  const step = (label, outline, to) =>
    h("button.square", { onclick: () => goTo(to) }, icon(12, line(outline, INK, 3), label));
  return h(
    "div.panel.scrubber",
    step("First entry", "M-6-7V7M6-7-1 0 6 7", 1),
    step("Previous entry", "M3-7-4 0 3 7", version - 1),
    h("input", {
      type: "range",
      min: 1,
      max: last,
      value: version,
      "aria-label": "Entry",
      "aria-valuetext": `Entry ${version} of ${last}`,
      oninput: ({ target }) => goTo(target.valueAsNumber),
    }),
    step("Next entry", "M-3-7 4 0-3 7", version + 1),
    step("Last entry", "M6-7V7M-6-7 1 0-6 7", last),
  );
}
