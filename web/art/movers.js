// Things that travel over a board.

import { h } from "../dom.js";
import { figure } from "./figures.js";
import { GOLD, block, lettering, outlined, placed, shape } from "./shapes.js";

export const wantsStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

const HOP_MS = 260;

/** Acts out a walk, for a game's `animate`: it moves `pawn.space`, and yields each pause. */
export function* hopAlong(pawn, spaces) {
  for (const space of spaces) {
    pawn.space = space;
    yield HOP_MS;
  }
}

/** Acts out one long jump, in the same way. */
export function* leapTo(pawn, space) {
  pawn.space = space;
  yield 3 * HOP_MS;
}

function travel(element, from, to, lift, duration) {
  if (wantsStillness() || (from.x === to.x && from.y === to.y)) return;
  const top = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 - lift };
  const frames = [from, top, to].map(({ x, y }) => ({ transform: `translate(${x}px, ${y}px)` }));
  element.animate(frames, { duration, easing: "ease-in-out" });
}

/** Something that flies once for each `key`, and fades. */
export function flying(key, from, to, scale, drawing) {
  const after = (element, earlier) => earlier || travel(element, from, to, 70 * scale, 550);
  const transform = `translate(${to.x} ${to.y})`;
  return h("g.flying", { key, transform, after }, placed(0, -50 * scale, 1.6 * scale, drawing));
}

/** Each is `{ seat, at, look, gown, isMine, isAwaited }`. Those on one space stand side by side. */
export function movers(all, scale) {
  const inDepth = all.toSorted((a, b) => a.at.y - b.at.y || a.seat - b.seat);
  return inDepth.map((mover) => {
    const company = all.filter((other) => other.at === mover.at);
    const aside = company.indexOf(mover) - (company.length - 1) / 2;
    const [x, y] = [mover.at.x + aside * 42 * scale, mover.at.y + 16 * scale];
    const after = (element, earlier) => {
      const [fromX, fromY] = earlier?.["data-at"].split(" ").map(Number) ?? [x, y];
      const isFar = Math.hypot(x - fromX, y - fromY) > 260 * scale;
      travel(element, { x: fromX, y: fromY }, { x, y }, 34 * scale, isFar ? 2 * HOP_MS : HOP_MS);
    };
    return h(
      "g.mover",
      { key: mover.seat, transform: `translate(${x} ${y})`, "data-at": `${x} ${y}`, after },
      placed(
        0,
        0,
        scale * (company.length > 1 ? 0.85 : 1),
        figure(mover.look, mover.gown),
        mover.isMine &&
          placed(0, 12, 1, outlined(2.5, block(-25, -12, 50, 24, 12, GOLD)), lettering("You", 19)),
        mover.isAwaited && h("g.bobbing", outlined(3, shape("M-12-136H12L0-119Z", GOLD))),
      ),
    );
  });
}
