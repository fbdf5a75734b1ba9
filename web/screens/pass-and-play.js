// A match that several children play on this device. Each has her own client, which follows the match
// and signs for her seat. The table is drawn for one of them at a time, and the tab is hers meanwhile.

import { endsHerSession, switchTo } from "../api/account.js";
import { FairtableError, clientOf } from "../api/client.js";
import { entriesSoFar, openLive, readMatch } from "../api/matches.js";
import { profiles } from "../api/profiles.js";
import { sharersOf } from "../api/sharing.js";
import { activeSlot } from "../api/slots.js";
import { h } from "../dom.js";
import { dropCurtain, isHolding, noteHolder } from "../parts/curtain.js";
import { draftOf } from "../parts/drafts.js";
import { withdrawQuestion } from "../parts/messages.js";
import { hushEndOf } from "../parts/news.js";
import { gaveUp, isPerson } from "../parts/sides.js";
import { speakAlsoFor } from "../parts/speech.js";
import { isWorthTelling, publicStory } from "../parts/story.js";

/**
 * The children who play here, each as her profile with her `seat` and her `live` match. One who has
 * been signed out or banned is left out.
 */
export async function openForChildren(page, opened, live) {
  async function open(child) {
    if (child.seat === live.view.mySeat) return { ...child, live };
    try {
      return { ...child, live: await openLive(opened, page.signal, clientOf(child.slot)) };
    } catch (error) {
      if (!endsHerSession(error)) throw error;
      return [];
    }
  }
  const children = (await Promise.all((await sharersOf(live.view)).map(open))).flat();
  const isGone = ({ slot, player }) => !profiles().some((one) => one.slot === slot && one.player.id === player.id);
  addEventListener("profileschange", () => children.some(isGone) && page.reopen(), { signal: page.signal });
  return children;
}

function isDue({ waitingFor, seats }, { seat }) {
  return waitingFor.includes(seat) && !seats[seat].away && !gaveUp(seats[seat]);
}

/** Whether the child has been shown anything that the others may not see. */
async function knowsASecret({ live }) {
  const effects = (await entriesSoFar(live)).flatMap((entry) => entry.effects);
  return effects.some((effect) => isWorthTelling(effect) && !effect.isSeenByAll);
}

/**
 * `showTable(page, live, sharing)` draws the table for `sharing.child`. Whenever nothing is being sent
 * or acted out, it calls `sharing.onSettled(match)`, which says whether the table now passes on.
 */
export async function passAndPlay(page, opened, children, showTable) {
  const { matchId, seats } = opened.match;
  const active = () => children.find(({ slot }) => slot === activeSlot());
  const othersThan = (child) => children.filter((other) => other !== child);
  const dueIn = (match) => [active(), ...children].find((child) => isDue(match, child));
  let hasSecrets = !(await readMatch(matchId, "game { tableIsPublic }")).game.tableIsPublic;
  speakAlsoFor(children.map(({ slot }) => slot), page.signal);

  /** Shows one part of the match until it calls `done`, and then ends all that it was doing. */
  async function scene(run) {
    const ending = new AbortController();
    const signal = AbortSignal.any([page.signal, ending.signal]);
    const show = (...content) => signal.aborted || page.show(...content);
    try {
      return await new Promise((done, fail) => run({ ...page, signal, show }, done).catch(fail));
    } finally {
      ending.abort();
    }
  }

  /** Gives whoever says that she has the device, or null if the turn moves on before anyone does. */
  const curtain = (child) =>
    scene(async (part, done) => {
      const { live } = child;
      const showBelow = dropCurtain(part, opened, child, othersThan(child), done);
      const isDone = () => part.signal.aborted || live.isOver;
      let wasDue = false;
      while (!isDone() && (!wasDue || isDue(live.view, child))) {
        const { view } = live;
        wasDue = isDue(view, child);
        // The curtain falls as soon as a move is made, so it tells what came of it.
        showBelow(publicStory(opened.drawing, view, await entriesSoFar(live)));
        await live.until(({ version }) => isDone() || version > view.version);
      }
      done(null);
    });

  /** Gives the next child. One who has asked for the table keeps it until something happens, or she is back. */
  const turn = (child, keptAt) =>
    scene((part, done) =>
      showTable(
        { ...part, show: (title, ...content) => part.show(title, h("div", { key: child.slot }, content)) },
        child.live,
        {
          child,
          others: othersThan(child),
          isEveryoneHere: seats.filter(isPerson).length === children.length,
          passTo: (next) => done({ next, hasAsked: true }),
          onSettled(match) {
            if (match.status !== "PLAYING") children.forEach(tidyUp);
            const isComingBack = keptAt !== null && match.seats[child.seat].away;
            const next = match.version !== keptAt && !isComingBack && dueIn(match);
            if (!next || next === child) return false;
            done({ next });
            return true;
          },
        },
      ),
    );

  function tidyUp({ player, live }) {
    hushEndOf(matchId, player.id);
    draftOf(live.view).dropDraft();
  }

  /** Waits until every child's client has seen as much as any. */
  async function catchUp() {
    const version = Math.max(...children.map(({ live }) => live.view.version));
    await Promise.all(children.map(({ live }) => live.until((view) => view.version >= version)));
    hasSecrets ||= (await Promise.all(children.map(knowsASecret))).includes(true);
  }

  /** Makes the tab the next child's, behind the curtain if there are secrets. */
  async function handOver({ next, hasAsked }) {
    if (!hasSecrets) await catchUp();
    while (!page.signal.aborted) {
      switchTo(next.slot);
      if (!hasSecrets || next.live.isOver || isHolding(matchId)) break;
      const chosen = await curtain(next);
      if (page.signal.aborted) return null;
      hasAsked ||= chosen !== null && chosen !== next;
      next = chosen ?? dueIn(next.live.view) ?? next;
      switchTo(next.slot);
      if (chosen) noteHolder(matchId);
    }
    await catchUp();
    if (page.signal.aborted) return null;
    noteHolder(matchId);
    return { child: next, keptAt: hasAsked ? next.live.view.version : null };
  }

  let wish = { next: dueIn(active().live.view) ?? active() };
  for (let isFirst = true; ; isFirst = false) {
    let held;
    try {
      held = await handOver(wish);
    } catch (error) {
      // Another child's client has stopped. Opening the match again leaves her out, or shows why.
      if (!(error instanceof FairtableError) || (isFirst && !endsHerSession(error))) throw error;
      return page.reopen();
    }
    if (!held) return;
    wish = await turn(held.child, held.keptAt);
    withdrawQuestion();
  }
}
