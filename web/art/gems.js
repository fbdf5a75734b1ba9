// Each colour has a shape of its own. Purple and red are never in one game.

import { HEART, PAINT, STAR, icon, outlined, patch, shape } from "./shapes.js";

const HEART_CUT = [HEART, "M0 9C-13 0-12-9-7-9Q-2-8 0-2Z"];
const CUTS = {
  BLUE: ["M-10-14H10L19-4 0 18-19-4Z", "M-8-12H0L-6-4H-15ZM-6-4H6L0 13Z"],
  YELLOW: [STAR, "M0-14V1L-14-4-4-5ZM0 1 8 12 0 8Z"],
  GREEN: ["M-7-18H7L14-11V11L7 18H-7L-14 11V-11Z", "M-4-11H4L7-8V8L4 11H-4L-7 8V-8Z"],
  PURPLE: HEART_CUT,
  RED: HEART_CUT,
};

export function gem(colour) {
  const [outline, facet] = CUTS[colour];
  return outlined(2.5, shape(outline, PAINT[colour].main), patch(facet, "#fff", 0.55));
}

export const gemIcon = (colour, label) => icon(22, gem(colour), label);
