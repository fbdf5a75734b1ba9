// My matches and the lobby, kept up to date.

import { SEATS } from "../api/matches.js";
import { PAGE_INFO, ask } from "../api/requests.js";
import { subscribe } from "../api/subscriptions.js";
import { h } from "../dom.js";
import { drawingOf } from "../games/index.js";
import { counted, listed, moment, ordinal, playerName } from "../words.js";
import { growingList } from "./paging.js";
import { company } from "./seats.js";

const ROW = `matchId status mySeat hostSeat rematchOf updatedAt game { id name }
  standings { seat place } ${SEATS}`;
const MINE = `query($after: String) { myMatches(first: 6, after: $after) { nodes { ${ROW} voided } ${PAGE_INFO} } }`;
const TURNS = `subscription { myTurns(first: 20) { nodes { ${ROW} } } }`;
const LOBBY = `subscription { lobbyUpdates(first: 20) { nodes { ${ROW} } } }`;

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

function state({ status, standings, mySeat, voided }) {
  if (voided) return "Voided";
  const place = standings.find(({ seat }) => seat === mySeat)?.place;
  if (place) return `Came ${ordinal(place)}`;
  return { WAITING: "Not started", PLAYING: "In play" }[status] ?? "Called off";
}

function myRow(match, isAwaited) {
  const friends = match.seats.filter(
    ({ index, player }) => player && !player.isBot && index !== match.mySeat,
  );
  const detail =
    friends.length > 0
      ? h("bdi", `With ${listed(friends.map(({ player }) => playerName(player)))}`)
      : moment(match.updatedAt);
  const call = match.mySeat === null && match.rematchOf ? "Rematch?" : "Your turn";
  return row(match, detail, isAwaited ? h("span.tag.turn", call) : h("span.tag", state(match)));
}

function lobbyRow(match) {
  const host = match.seats[match.hostSeat].player;
  const free = match.seats.filter(({ player }) => !player).length;
  return row(
    match,
    host && [h("bdi", playerName(host)), "'s table"],
    h("span.tag.turn", counted(free, "free seat")),
  );
}

const panel = (title, rows, ifNone, more) =>
  h(
    "section.panel",
    h("h2", title),
    rows.length > 0 ? h("ul.matches", rows) : h("p.quiet", ifNone),
    more,
  );

export async function matchLists(show, signal) {
  let turns = [];
  let lobby = null;
  const mine = await growingList(async (after) => (await ask(MINE, { after })).myMatches, draw);

  function draw() {
    const others = mine
      .nodes()
      .filter(({ matchId }) => !turns.some((turn) => turn.matchId === matchId));
    const rows = [
      ...turns.map((match) => myRow(match, true)),
      ...others.map((match) => myRow(match, false)),
    ];
    const open = lobby?.filter(({ mySeat }) => mySeat === null).map(lobbyRow);
    show(
      [
        panel("My matches", rows, "None yet. Pick a game!", mine.moreButton()),
        panel(
          "Lobby",
          open ?? [],
          open ? "No open tables just now. Set one with “With friends”." : "Looking…",
        ),
      ],
      turns[0],
    );
  }

  function onData({ myTurns, lobbyUpdates }) {
    turns = myTurns?.nodes ?? turns;
    lobby = lobbyUpdates?.nodes ?? lobby;
    draw();
  }

  draw();
  await Promise.all([TURNS, LOBBY].map((query) => subscribe({ query, onData, signal })));
}
