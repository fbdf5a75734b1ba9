// What the player should hear of, on whichever screen. It waits for her, and stays until she has
// read it.

import { ApiError, client } from "../api/client.js";
import { remember, remembered } from "../api/remembered.js";
import { ask, now } from "../api/requests.js";
import { isTakingASeat } from "../api/seating.js";
import { session } from "../api/session.js";
import { h, render } from "../dom.js";
import { capitalised } from "../words.js";

const FRESH_MS = 60_000;
const OLDEST_MS = 14 * 86_400_000;
const MOST_KEPT = 20;

/** What a match's own screen shows too. Later news of a match replaces the earlier. */
const PROGRESS = {
  SEAT_DECLINED: (match) => `A friend can't play in ${match} this time.`,
  MATCH_STARTED: (match) => `${match} has started.`,
  MATCH_FINISHED: (match) => `${match} is over.`,
  MATCH_ABANDONED: (match) => `${match} was called off, so nobody wins or loses.`,
};

/** The kinds that another part of the page tells of. */
export const TOLD_ELSEWHERE = {
  SEAT_OFFERED: "parts/calls.js",
  TURN_BEGAN: "parts/summons.js",
  PLAYER_BANNED: "screens/problem.js",
  PLAYER_ERASED: "main.js",
};

export const WORDS = {
  ...PROGRESS,
  DISPUTE_OPENED: (match) => `A player has asked a referee to look at ${match}.`,
  DISPUTE_RULED: (match) => `A referee has made a decision about ${match}.`,
  RESULT_VOIDED: (match) => `A referee has decided that ${match} doesn't count.`,
  REFEREE_LOOKED: (match) => `A referee has looked at the secrets in ${match}.`,
  SEAT_LOST: (match) => `You no longer have a seat in ${match}.`,
  TOKEN_ISSUED: () => "Whoever runs this server has made a way to sign in as you.",
  PLAYER_UNBANNED: () => "You may play here again. Welcome back!",
  SECRET_SET: () => "You now have a code, on your own page. It gets you back in on any device.",
  SECRET_REPLACED: () =>
    "You have a new code, on your own page. If you didn't ask for one, tell whoever runs this server.",
  ACCOUNT_LINKED: () =>
    "An account was joined to your player. If that wasn't you, tell whoever runs this server.",
  PLAYER_EXPORTED: () => "Whoever runs this server has taken a copy of your data.",
};

const shelf = () => `news.${session()?.player.id}`;
const kept = () => ({ after: null, unread: [], lost: [], ...remembered(shelf()) });
const keep = (change) => remember(shelf(), { ...kept(), ...change });

export const hasLostSeatIn = (matchId) => kept().lost.includes(matchId);

const isAtTable = (matchId) => Boolean(matchId) && location.hash === `#/match/${matchId}`;

const hushed = new Set();

/** Keeps quiet about the end of a match, which the player has seen or is causing herself. */
export const hushEndOf = (matchId, playerId = session()?.player.id) => hushed.add(`${playerId} ${matchId}`);

export const forgetNews = (playerId) => remember(`news.${playerId}`, null);

export function drawNews() {
  const unread = kept().unread.filter(({ progressOf }) => !isAtTable(progressOf));
  if (unread.length < kept().unread.length) keep({ unread });
  const news = unread.at(-1);
  function onclick() {
    keep({ unread: kept().unread.filter(({ topic }) => topic !== news.topic) });
    drawNews();
  }
  render(
    document.getElementById("news"),
    news &&
      h(
        "div.panel",
        { key: news.topic },
        h("p", news.text, " ", news.href && h("a", { href: news.href, onclick }, "Have a look")),
        h("button.small", { onclick }, unread.length > 1 ? "Next" : "OK"),
      ),
  );
}

/** Reads what a notice is about, unless the player has lost the right to see it. */
const ifAllowed = (query, id) =>
  ask(query, { id }).catch((error) => {
    if (!(error instanceof ApiError)) throw error;
    return {};
  });

async function newsOf({ id, kind, at, matchId, disputeId }) {
  if (!WORDS[kind] || now() - Date.parse(at) > OLDEST_MS) return null;
  const isProgress = kind in PROGRESS;
  if ((isProgress || kind === "SEAT_LOST") && isAtTable(matchId)) return null; // That screen says so.
  // A new device would otherwise tell of every match that she has played.
  if (isProgress && Date.parse(at) < kept().since) return null;
  if (kind === "MATCH_STARTED" && isTakingASeat()) return null;
  const isHushed = hushed.has(`${session()?.player.id} ${matchId}`);
  if (["MATCH_FINISHED", "MATCH_ABANDONED"].includes(kind) && isHushed) return null;
  const [{ match }, { dispute }] = await Promise.all([
    matchId ? ifAllowed("query($id: ID!) { match(id: $id) { game { name } } }", matchId) : {},
    disputeId
      ? ifAllowed("query($id: ID!) { dispute(id: $id) { version player { id } } }", disputeId)
      : {},
  ]);
  if (kind === "DISPUTE_OPENED" && dispute?.player.id === session()?.player.id) return null;
  const text = capitalised(WORDS[kind](match ? `your ${match.game.name} match` : "one of your matches"));
  if (isProgress)
    return { topic: matchId, progressOf: matchId, text, href: match && `#/match/${matchId}` };
  const address = `#/replay/${matchId}${dispute ? `/${dispute.version}` : ""}`;
  return {
    topic: disputeId ?? (matchId ? `${kind} ${matchId}` : id), // Later news of it replaces this.
    text,
    href: match && kind !== "SEAT_LOST" ? address : null,
  };
}

async function receive(notice, signal) {
  const news = await newsOf(notice);
  if (signal.aborted) return;
  const { unread, lost } = kept();
  const others = unread.filter(({ topic }) => topic !== news?.topic);
  keep({
    after: notice.cursor,
    unread: [...others, news].filter(Boolean).slice(-MOST_KEPT),
    lost: notice.kind === "SEAT_LOST" ? [...lost, notice.matchId].slice(-MOST_KEPT) : lost,
  });
  drawNews();
}

/** Shows each notice, and sends it as a `news` event for screens that show what it changed. */
export async function followNews(signal) {
  keep({ since: kept().since ?? now() });
  try {
    for await (const notice of client.myNotices({ after: kept().after, signal })) {
      if (signal.aborted) return; // The rest of a page must not reach the next player.
      if (now() - Date.parse(notice.at) < FRESH_MS)
        dispatchEvent(new CustomEvent("news", { detail: notice }));
      await receive(notice, signal);
    }
  } catch (error) {
    if (error.code === "HISTORY_CHANGED") keep({ after: null });
    throw error;
  }
}
