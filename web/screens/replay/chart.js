// Each seat's score, entry by entry. Lines differ in dashes as well as in colour.

import { lookOf } from "../../art/figures.js";
import { INK, block, line } from "../../art/shapes.js";
import { h } from "../../dom.js";
import { seatName } from "../../words.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [420, 150, 30, 10, 128];
const DASHES = ["none", "9 6", "1 5", "10 5 1 5"];
const INKS = {
  BLUE: "#1467d6",
  YELLOW: "#b07c00",
  GREEN: "#17804a",
  PURPLE: "#7a3fd0",
  RED: "#d02f3c",
  PINK: "#cf2f80",
  ORANGE: "#c95d00",
  TEAL: "#0b8287",
};

const label = (x, y, anchor, text) =>
  h("text", { x, y, "text-anchor": anchor, "font-size": 12, fill: INK }, text);

/** `history[n]` holds the scores after entry n + 1, and is empty before the start. */
export function chart(drawing, seats, history, version, goTo) {
  const all = history.flat();
  if (all.length === 0) return null;
  const low = all.reduce((a, b) => Math.min(a, b), 0);
  const high = all.reduce((a, b) => Math.max(a, b), low + 1);
  const perEntry = (WIDTH - LEFT - 8) / Math.max(1, history.length - 1);
  const x = (entry) => LEFT + (entry - 1) * perEntry;
  const y = (score) => BOTTOM - ((score - low) / (high - low)) * (BOTTOM - TOP);
  const stroke = (seat, outline) =>
    line(outline, INKS[lookOf(drawing, seat).colour], 2.5, {
      "stroke-dasharray": DASHES[seat.index % DASHES.length],
    });
  const steps = ({ index }) =>
    `M${LEFT} ${y(0)}${history.map((scores, at) => `H${x(at + 1)}V${y(scores[index] ?? 0)}`).join("")}`;
  const onclick = ({ currentTarget, clientX }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    goTo(Math.round((((clientX - left) / width) * WIDTH - LEFT) / perEntry) + 1);
  };
  const atTheEnd = seats
    .map((seat) => `${seatName(seat)} ${history.at(-1)[seat.index]}`)
    .join(", ");
  return h(
    "section.panel.chart",
    h("h2", "Score over time"),
    h(
      "svg",
      {
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: "img",
        "aria-label": `A chart that ends on ${atTheEnd}`,
        onclick,
      },
      block(x(version) - 3, TOP - 6, 6, BOTTOM - TOP + 12, 3, "#ffcf3f"),
      [...new Set([low, Math.round((low + high) / 2), high])].map((score) => [
        line(`M${LEFT} ${y(score)}H${WIDTH - 8}`, "#e2d6f5", 1),
        label(LEFT - 7, y(score) + 4, "end", score),
      ]),
      label(LEFT, HEIGHT - 3, "start", "Entry 1"),
      label(WIDTH - 8, HEIGHT - 3, "end", history.length),
      seats.map((seat) => stroke(seat, steps(seat))),
    ),
    h(
      "ul.row.legend",
      seats.map((seat) =>
        h(
          "li",
          h("svg", { viewBox: "0 0 36 8", "aria-hidden": true }, stroke(seat, "M2 4H34")),
          seatName(seat),
        ),
      ),
    ),
  );
}
