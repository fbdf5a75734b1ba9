import { INK, icon, line } from "../../art/shapes.js";
import { h } from "../../dom.js";

const flag = (version, last) =>
  h("rect", { x: `${(100 * (version - 1)) / Math.max(1, last - 1)}%`, width: 6, height: 10, rx: 2 });

/**
 * `step(by)` counts from where the player last asked to be, which the board may not have reached.
 */
export function scrubber({ version, last, flawed }, { goTo, step }) {
  const button = (label, outline, onclick) =>
    h("button.square", { onclick }, icon(12, line(outline, INK, 3), label));
  const marked = flawed.filter((version) => version && version <= last);
  return h(
    "div.panel.scrubber",
    button("First entry", "M-6-7V7M6-7-1 0 6 7", () => goTo(1)),
    button("Previous entry", "M3-7-4 0 3 7", () => step(-1)),
    h(
      "div.track",
      h("input", {
        type: "range",
        min: 1,
        max: last,
        value: version,
        "aria-label": "Entry",
        "aria-valuetext": `Entry ${version} of ${last}`,
        oninput: ({ target }) => goTo(target.valueAsNumber),
      }),
      h("svg.flags", { "aria-hidden": true }, marked.map((version) => flag(version, last))),
    ),
    button("Next entry", "M-3-7 4 0-3 7", () => step(1)),
    button("Last entry", "M6-7V7M-6-7 1 0-6 7", () => goTo(last)),
  );
}
