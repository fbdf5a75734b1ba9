// The GraphQL that a live match sends.

import { GAME_FIELDS, PLATFORM_EFFECT_FIELDS } from "../../generated/selections.js";

export const RECEIPT = "version hash receipt";

export const SUMMARY = `matchId status version signed mySeat waitingFor group reference game { id name }
  seats { index player { id name tag isBot } }`;

/** What is settled once the match has started. */
const SETTLED = `${SUMMARY} inviteCode hostSeat takesWords options seedCommitment
  seats { reserved team signs publicKey missedOpening }`;

/** What can change in play, beside the table and the legal moves. */
const CHANGING = `status version hash waitingFor scores seed standings { seat place score }
  seats { away resigned forfeited deadline bankMillis player { name } }
  openMovePrompt optionalMoves { __typename notation label textUse }`;

/**
 * `editionType` names the game's types. Of a plug-in game, only the interfaces' fields are known.
 * `followOpening` is for a match that is waiting, and `follow` for one in play.
 */
export function documentsFor(editionType, select = {}) {
  const own = GAME_FIELDS[editionType] ?? { table: "", move: "", effect: "" };
  const move = `{ __typename notation label textUse ${own.move} }`;
  const changes = `${CHANGING} table { __typename summary ${own.table} } legalMoves ${move} ${select.match ?? ""}`;
  const view = `${SETTLED} ${changes} ${select.once ?? ""}`;
  const entry = `${RECEIPT} at by seat text publicEffects move ${move}
    effects { __typename text rule ${PLATFORM_EFFECT_FIELDS} ${own.effect} } ${select.entry ?? ""}`;
  const following = (match) => `subscription($id: ID!, $version: Int, $hash: String) {
      matchUpdates(matchId: $id, afterVersion: $version, afterHash: $hash) {
        entry { ${entry} } match { ${match} } } }`;
  return {
    catchUp: `query($id: ID!, $version: Int, $after: String, $first: Int!) {
      match(id: $id, version: $version) { ${view} missed: entries(after: $after, first: $first) {
        nodes { ${entry} } pageInfo { hasNextPage } } } }`,
    followOpening: following(view),
    follow: following(changes),
  };
}

/** A whole view, from the one before it and the fields that `follow` brings. */
export const viewAfter = (view, changes) => ({
  ...view,
  ...changes,
  game: merged(view.game, changes.game ?? {}),
  seats: merged(view.seats, changes.seats),
});

function merged(old, fresh) {
  if (!old || !fresh || typeof fresh !== "object") return fresh;
  if (Array.isArray(fresh)) return fresh.map((item, index) => merged(old[index], item));
  const fields = Object.entries(fresh).map(([name, value]) => [name, merged(old[name], value)]);
  return { ...old, ...Object.fromEntries(fields) };
}

/** An entry's public effects. In a signed match these are the very bytes that are signed on. */
export const effectsOf = ({ publicEffects, effects }) =>
  publicEffects === null
    ? effects.map((effect) => ({ ...effect, type: effect.__typename }))
    : JSON.parse(publicEffects);

export const PRESENCE = "subscription($id: ID!) { presence(matchId: $id) }";

export const PLAY = `mutation($input: PlayInput!, $proof: SeatProof) {
  update: play(input: $input, proof: $proof) { entry { ${RECEIPT} } } }`;

export const RESIGN = `mutation($input: MatchInput!, $proof: SeatProof) {
  update: resign(input: $input, proof: $proof) { entry { ${RECEIPT} } } }`;
