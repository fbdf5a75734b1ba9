import { h } from "../dom.js";
import { drawingOf } from "../games/index.js";

export const coverOf = (game) =>
  h("svg.cover", { viewBox: "0 0 320 170", "aria-hidden": true }, drawingOf(game).cover());

export const banner = (game, title, ...more) =>
  h("div.banner", coverOf(game), h("div.stack", h("h1", title), more));
