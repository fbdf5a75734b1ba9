import { portrait } from "../../art/figures.js";
import * as art from "../../art/shapes.js";
import { h } from "../../dom.js";
import { counted, spelledOut } from "../../words.js";

const { CREAM, GOLD, INK, PAINT, block, line, mirrored, outlined, placed, shape } = art;

export const LOOKS = {
  clover: { animal: "rabbit", colour: "GREEN" },
  firefly: { animal: "cat", colour: "YELLOW" },
  maple: { animal: "fox", colour: "RED" },
  pebble: { animal: "bear", colour: "BLUE" },
};

export const faceOf = (seat) => portrait(LOOKS[seat.character.key]);

const EMBLEMS = {
  ACCOMPLISHMENTS: [
    mirrored(line("M-11-12H-19Q-19 0-8 1", INK, 2.5)),
    shape("M-12-17H12Q13 4 3 7V12H9V18H-9V12H-3V7Q-13 4-12-17Z", PAINT.PURPLE.main),
    placed(0, -7, 0.33, art.patch(art.STAR, "#fff")),
  ],
  FAMILY: [
    shape("M-14 17V-1H-20L0-19 20-1H14V17Z", PAINT.ORANGE.main),
    placed(0, 4, 0.42, art.patch(art.HEART, "#fff")),
  ],
  EXPERIENCES: [
    shape("M-5 11C-26-6-13-20 0-20S26-6 5 11Z", PAINT.PINK.main),
    shape("M-2 11C-9-4-6-20 0-20S9-4 2 11Z", CREAM),
    block(-5, 14, 10, 7, 2, GOLD),
  ],
  TREASURES: [
    shape("M-18 16V-4Q-18-15-8-15H8Q18-15 18-4V16Z", PAINT.GREEN.main),
    line("M-18-1H18", INK, 2.5),
    block(-4, -5, 8, 11, 2, GOLD),
  ],
  WRITTEN: shape("M-16 16-13 4 8-17 17-8-4 13Z", GOLD),
};

export const emblem = (category) => outlined(2.5, EMBLEMS[category ?? "WRITTEN"]);

export const wordsOf = (wish) =>
  wish.printed ?? wish.written.text ?? "These words are private or erased.";

export const stars = (count) =>
  h(
    "span.stars",
    { role: "img", "aria-label": counted(count, "star") },
    Array.from({ length: count }, () => art.icon(21, art.star())),
  );

export const wishCard = (wish, ...footer) =>
  h(
    "li.wish",
    { key: wish.number, class: wish.category?.toLowerCase() },
    art.icon(24, emblem(wish.category)),
    h("small", wish.category ? spelledOut(wish.category) : "A player's wish"),
    h("p", h("bdi", wordsOf(wish))),
    footer,
  );
