// The screen that hides a shared table until the next child says that it's her.

import { sharersOf } from "../api/sharing.js";
import { activeSlot } from "../api/slots.js";
import { badgeOf } from "../art/badges.js";
import { fullLength, lookOf } from "../art/figures.js";
import { h } from "../dom.js";
import { playerName } from "../words.js";
import { forgetMessages, narrate } from "./messages.js";
import { badgeAndName } from "./profiles.js";
import { nameOf } from "./seats.js";
import { sayTurn } from "./speech.js";

/** Who last said that she holds the device, and for which match. A reload or a visit elsewhere ends it. */
let holder = null;

export const noteHolder = (matchId) => (holder = { matchId, slot: activeSlot() });

export const isHolding = (matchId) => holder?.matchId === matchId && holder.slot === activeSlot();

addEventListener("hashchange", () => {
  if (location.hash.split("/")[2] !== holder?.matchId) holder = null;
});

const takeFocus = (heading, earlier) => earlier || heading.focus({ preventScroll: true });

/**
 * Hides everything of the last child's. `onChoice(child)` gets `child`, or one of the `others`. It
 * gives a function that shows something under the curtain.
 */
export function dropCurtain(page, { match, drawing }, child, others, onChoice) {
  holder = null;
  forgetMessages();
  const call = `Pass it to ${playerName(child.player)}`;
  const choose = (one) => ({ onclick: () => onChoice(one) });
  const curtain = h(
    "section.panel.narrow.curtain",
    { key: `curtain ${child.slot}` },
    // The heading takes the focus, so that a key that is still held presses nothing.
    h("h1", { tabindex: -1, after: takeFocus }, call),
    h("p", "No peeking, everyone else!"),
    h(
      "button.gold.huge",
      choose(child),
      h("span.pictures", badgeOf(child), fullLength(lookOf(drawing, match.seats[child.seat]))),
      h("span", "I'm ", nameOf(child.player)),
    ),
    h("div.row", others.map((other) => h("button.small", choose(other), "No, I'm ", badgeAndName(other)))),
  );
  page.show(call, curtain);
  scrollTo(0, 0);
  narrate(call);
  sayTurn(`${call}.`);
  return (below) => page.show(call, curtain, below);
}

/** For a screen that shows the player's own view of a match in play, which others here may share. */
export async function askWhoHoldsIt(page, opened) {
  const { matchId, table } = opened.match;
  const child = table && (await sharersOf(opened.match)).find(({ slot }) => slot === activeSlot());
  if (!child || isHolding(matchId) || page.signal.aborted) return;
  await new Promise((done) => dropCurtain(page, opened, child, [], done));
  noteHolder(matchId);
}
