// Reading and following a match.

import { drawingOf } from "../games/index.js";
import { client } from "./client.js";
import { PAGE_INFO, ask, everyNode } from "./requests.js";
import { subscribe } from "./subscriptions.js";

export const GAME = "game { id name minSeats characters { key name } }";
export const SEATS = `seats {
  index reserved addedEntropy team away resigned forfeited openingStep missedOpening deadline bankMillis
  botLevel player { id name tag isBot } invitee { id name } character { key name } }`;
export const OUTLINE = `matchId status version hash mySeat waitingFor scores seed seedCommitment voided
  rated takesWords options clockSeconds standings { seat place score } ${SEATS}`;
export const SEATING = `${OUTLINE} ${GAME} hostSeat firstSeat inviteCode visibility
  bank { seconds incrementSeconds } onTimeout rematchOf arranged`;

const NO_FIELDS = { edition: "", table: "", move: "", effect: "" };

/** Reads a match. `at` may hold `version`, and `asSeat` or `wholeTruth`. */
export async function readMatch(id, selection, at = {}) {
  const query = `query($id: ID!, $version: Int, $asSeat: Int, $wholeTruth: Boolean! = false) {
    match(id: $id, version: $version, asSeat: $asSeat, wholeTruth: $wholeTruth) { ${selection} } }`;
  return (await ask(query, { id, ...at })).match;
}

export function readEntries(id, selection, at) {
  const query = `query(
    $id: ID!, $version: Int, $asSeat: Int, $wholeTruth: Boolean! = false, $after: String
  ) { match(id: $id, version: $version, asSeat: $asSeat, wholeTruth: $wholeTruth) {
    entries(after: $after) { nodes { ${selection} } ${PAGE_INFO} } } }`;
  return everyNode(async (after) => (await ask(query, { id, ...at, after })).match.entries);
}

/** The latest outline, with all that is needed to draw the match: its drawing, edition and fields. */
export async function openMatch(id) {
  const match = await readMatch(id, `${SEATING} table { __typename }`);
  const drawing = drawingOf(match.game);
  const own = match.table ? await drawing.fields(match.table.__typename) : NO_FIELDS;
  const { edition } = await readMatch(id, `edition { name ${own.edition} }`);
  const table = `table { summary ${own.table} }`;
  const moves = `legalMoves { __typename notation label textUse ${own.move} }
    openMovePrompt optionalMoves { notation label }`;
  const fields = {
    match: `${OUTLINE} ${table}`,
    moves,
    play: `voided ${table} ${moves}`,
    entry: `version hash at by seat text move { label }
      effects { __typename text rule isTechnical isSeenByAll
        ... on EntropyAdded { entropyDigest } ${own.effect} }`,
  };
  return { match, drawing, edition, fields };
}

/** The client's `LiveMatch` for what `openMatch` gave. It opens after an alarm too, to be watched. */
export function openLive({ match, fields }, signal, own = client) {
  const shown = match.table ? { once: OUTLINE, match: fields.play } : { match: SEATING };
  const select = { ...shown, entry: fields.entry };
  return own.openMatch(match.matchId, { select, signal, despiteAlarm: true });
}

/** The entries up to the view that it has now. */
export async function entriesSoFar(live) {
  const { version } = live.view;
  const entries = [];
  for await (const entry of live.entries()) if (entries.push(entry) === version) break;
  return entries;
}

/** Each entry after `version`, with the match just after it. */
export async function* updatesAfter(version, live, fields) {
  for await (const { entry, match } of live.updates()) {
    if (entry.version <= version) continue;
    // After a lost connection, the client has fetched only the latest view.
    const selection = `${fields.match} ${fields.moves}`;
    yield {
      entry,
      match: match ?? (await readMatch(live.id, selection, { version: entry.version })),
    };
  }
}

/** Every update after `from`, once each and in order, over as many sockets as it takes. */
export function follow(from, selection, onUpdate, signal) {
  let last = from;
  return subscribe({
    query: `subscription($id: ID!, $version: Int, $hash: String) {
      matchUpdates(matchId: $id, afterVersion: $version, afterHash: $hash) {
        entry { version hash } ${selection} } }`,
    variables: () => ({ id: from.matchId, version: last.version, hash: last.hash }),
    onData({ matchUpdates: update }) {
      last = update.entry;
      onUpdate(update);
    },
    signal,
  });
}
