// My matches and the lobby, kept up to date.

import { PAGE_INFO, ask } from "../api/requests.js";
import { freeSeats } from "../api/seating.js";
import { subscribe } from "../api/subscriptions.js";
import { h } from "../dom.js";
import { drawingOf } from "../games/index.js";
import settings from "../settings.js";
import { counted, listed, moment, ordinal, period, playerName, playerTag } from "../words.js";
import { ROW, callOf, calls } from "./calls.js";
import { SELDOM_MS, keepFresh } from "./freshness.js";
import { hasLostSeatIn } from "./news.js";
import { growingList } from "./paging.js";
import { absenceOf, company, nameOf } from "./seats.js";
import { gaveUp } from "./sides.js";
import { bankInWords } from "./terms.js";

const TABLES = `(first: $first) { nodes { ${ROW} } pageInfo { hasNextPage } }`;
const MINE = `query($after: String) { myMatches(first: 6, after: $after) { nodes { ${ROW} voided } ${PAGE_INFO} } }`;
const LOBBY = `subscription($first: Int!) { lobbyUpdates${TABLES} }`;
const FIRST_TABLES = 20;

const row = (match, detail, tag) =>
  h(
    "li",
    { key: match.matchId },
    h(
      "a",
      { href: `#/match/${match.matchId}` },
      h("b", match.game.name),
      company(drawingOf(match.game), match.seats),
      h("small", detail),
      tag,
    ),
  );

function state({ status, standings, seats, mySeat, voided }) {
  if (voided) return "Voided";
  const place = standings.find(({ seat }) => seat === mySeat)?.place;
  if (place) return `Came ${ordinal(place)}`;
  if (gaveUp(seats[mySeat])) return status === "PLAYING" ? "You're out" : absenceOf(seats[mySeat]);
  return { WAITING: "Not started", PLAYING: "In play" }[status] ?? "Called off";
}

function myRow(match, isAwaited) {
  const friends = match.seats.filter(
    ({ index, player }) => player && !player.isBot && index !== match.mySeat,
  );
  const detail =
    friends.length > 0
      ? `With ${listed(friends.map(({ player }) => playerName(player)))}`
      : moment(match.updatedAt);
  const tag = isAwaited ? h("span.tag.turn", callOf(match).tag) : h("span.tag", state(match));
  return row(match, detail, tag);
}

function lobbyRow(match) {
  const host = match.seats[match.hostSeat].player;
  const eachMove = match.clockSeconds ? `${period(match.clockSeconds)} a move` : "no clock";
  const clock = match.bank ? bankInWords(match.bank) : eachMove;
  return row(
    match,
    [host && [nameOf(host), `'s table ${playerTag(host)} · `], clock],
    h("span.tag.turn", counted(freeSeats(match).length, "free seat")),
  );
}

const panel = (title, rows, ifNone, ...more) =>
  h(
    "section.panel",
    h("h2", title),
    rows.length > 0 ? h("ul.matches", rows) : h("p.quiet", ifNone),
    more,
  );

/** Calls `show(panels, the match that most awaits the player)` whenever either changes. */
export async function matchLists(show, signal) {
  let awaiting = calls();
  let lobby = null;
  let first = FIRST_TABLES;
  let following;
  const mine = await growingList(async (after) => (await ask(MINE, { after })).myMatches, draw);

  function draw() {
    const isAwaited = ({ matchId }) => awaiting.some((call) => call.matchId === matchId);
    const others = mine.nodes().filter((match) => match.mySeat !== null && !isAwaited(match));
    const rows = [
      ...awaiting.map((match) => myRow(match, true)),
      ...others.map((match) => myRow(match, false)),
    ];
    const open = lobby?.nodes.filter(
      ({ matchId, mySeat }) => mySeat === null && !hasLostSeatIn(matchId),
    );
    const hasMore = lobby?.pageInfo.hasNextPage && first < settings.maxPageSize;
    show(
      [
        panel("My matches", rows, "None yet. Pick a game!", mine.moreButton()),
        panel(
          "Lobby",
          open?.map(lobbyRow) ?? [],
          open ? "No open tables just now." : "Looking…",
          hasMore && h("button.small", { onclick: showMoreTables }, "Show more tables"),
          settings.playerMatches === "any" && h("a.button", { href: "#/quick" }, "Quick match"),
        ),
      ],
      awaiting.find(({ status, mySeat }) => status === "PLAYING" || mySeat === null),
    );
  }

  function followLobby() {
    following?.abort();
    following = new AbortController();
    function onData({ lobbyUpdates }) {
      lobby = lobbyUpdates;
      draw();
    }
    const either = AbortSignal.any([signal, following.signal]);
    return subscribe({ query: LOBBY, variables: () => ({ first }), onData, signal: either });
  }

  function showMoreTables() {
    first = Math.min(2 * first, settings.maxPageSize);
    return followLobby();
  }

  // News and calls tell of every start, turn and end, so the timer is only for names and company.
  const refreshMine = keepFresh(mine.refresh, signal, SELDOM_MS);

  function onCalls() {
    awaiting = calls();
    draw();
    refreshMine();
  }

  addEventListener("calls", onCalls, { signal });
  awaiting = calls();
  draw();
  await followLobby();
}
