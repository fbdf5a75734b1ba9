// The strokes and colours that all the artwork shares.

import { h } from "../dom.js";

export const INK = "#33205c";
export const GOLD = "#ffcf3f";
export const CREAM = "#fffaf0";
export const PAINT = {
  BLUE: { main: "#3d9df3", light: "#cfe8ff" },
  YELLOW: { main: "#ffc928", light: "#fff1b8" },
  GREEN: { main: "#35bf78", light: "#cdf4dc" },
  PURPLE: { main: "#a468f0", light: "#e8d8ff" },
  RED: { main: "#f2545b", light: "#ffd9d9" },
  PINK: { main: "#f877b4", light: "#ffdcee" },
  ORANGE: { main: "#ff9440", light: "#ffe3c7" },
  TEAL: { main: "#2cc4c9", light: "#ccf4f4" },
};

export const STAR = "M0-19 6-7 19-5.5 9.5 4 12 17 0 11-12 17-9.5 4-19-5.5-6-7Z";
export const HEART = "M0 17C-26 0-20-17-9-16Q-3-15 0-9Q3-15 9-16C20-17 26 0 0 17Z";
export const SPARKLE = "M0-10Q1-1 10 0Q1 1 0 10Q-1 1-10 0Q-1-1 0-10Z";
export const CROWN = "M-13 7-16-8-7-1 0-12 7-1 16-8 13 7Z";

const ROUND = { "stroke-linejoin": "round", "stroke-linecap": "round" };

export const outlined = (width, ...children) =>
  h("g", { stroke: INK, "stroke-width": width, ...ROUND }, children);

export const shape = (d, fill, more) => h("path", { d, fill, ...more });

export const patch = (d, fill, opacity) => shape(d, fill, { stroke: "none", opacity });

export const line = (d, stroke, width, more) =>
  shape(d, "none", { stroke, "stroke-width": width, ...ROUND, ...more });

export const disc = (cx, cy, r, fill, more) => h("circle", { cx, cy, r, fill, ...more });

export const oval = (cx, cy, rx, ry, fill, more) => h("ellipse", { cx, cy, rx, ry, fill, ...more });

export const dot = (cx, cy, r, fill, opacity) => disc(cx, cy, r, fill, { stroke: "none", opacity });

export const block = (x, y, width, height, rx, fill, more) =>
  h("rect", { x, y, width, height, rx, fill, ...more });

export const shadow = (y, width) =>
  oval(0, y, width, width / 4, INK, { opacity: 0.2, stroke: "none" });

export const placed = (x, y, scale, ...children) =>
  h("g", { transform: `translate(${x} ${y}) scale(${scale})` }, children);

export const turned = (degrees, ...children) =>
  h("g", { transform: `rotate(${degrees})` }, children);

export const mirrored = (half) => [half, h("g", { transform: "scale(-1 1)" }, half)];

export const lettering = (text, size, fill = INK) =>
  h("text.lettering", { y: size * 0.35, "font-size": size, fill }, text);

/** A square drawing around (0, 0). Without a label it is decoration. */
export function icon(half, drawing, label) {
  const meaning = label ? { role: "img", "aria-label": label } : { "aria-hidden": true };
  return h(
    "svg.icon",
    { viewBox: `${-half} ${-half} ${2 * half} ${2 * half}`, ...meaning },
    drawing,
  );
}

export const star = (fill = GOLD) => outlined(2.5, shape(STAR, fill));

export const crown = () => outlined(2.5, shape(CROWN, GOLD), dot(0, 2, 2.5, PAINT.RED.main));

/** The same scatter every time, so that scenery never jumps. */
export function scatter(count, width, height) {
  let state = 7;
  const next = () => (state = (state * 48271) % 2147483647) / 2147483647;
  next();
  return Array.from({ length: count }, () => ({
    x: next() * width,
    y: next() * height,
    luck: next(),
  }));
}
