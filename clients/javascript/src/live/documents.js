// The GraphQL that a live match sends.

import { GAME_FIELDS, PLATFORM_EFFECT_FIELDS } from "../../generated/selections.js";

export const RECEIPT = "version hash receipt";

export const SUMMARY = `matchId status version signed mySeat waitingFor group reference game { id name }
  seats { index player { id name tag isBot } }`;

const VIEW = `${SUMMARY} hash inviteCode hostSeat options scores seed seedCommitment
  standings { seat place score } seats { reserved away resigned forfeited deadline team signs publicKey }`;

/** `editionType` names the game's types. Of a plug-in game, only the interfaces' fields are known. */
export function documentsFor(editionType, select = {}) {
  const own = GAME_FIELDS[editionType] ?? { table: "", move: "", effect: "" };
  const move = `{ __typename notation label textUse ${own.move} }`;
  const view = `${VIEW} table { __typename summary ${own.table} } legalMoves ${move} ${select.match ?? ""}`;
  const entry = `${RECEIPT} at by seat text publicEffects move ${move}
    effects { __typename text rule ${PLATFORM_EFFECT_FIELDS} ${own.effect} } ${select.entry ?? ""}`;
  return {
    catchUp: `query($id: ID!, $version: Int, $after: String, $first: Int!) {
      match(id: $id, version: $version) { ${view} missed: entries(after: $after, first: $first) {
        nodes { ${entry} } pageInfo { hasNextPage } } } }`,
    follow: `subscription($id: ID!, $version: Int, $hash: String) {
      matchUpdates(matchId: $id, afterVersion: $version, afterHash: $hash) {
        entry { ${entry} } match { ${view} } } }`,
  };
}

/** An entry's public effects. In a signed match these are the very bytes that are signed on. */
export const effectsOf = ({ publicEffects, effects }) =>
  publicEffects === null
    ? effects.map((effect) => ({ ...effect, type: effect.__typename }))
    : JSON.parse(publicEffects);

export const PLAY = `mutation($input: PlayInput!, $proof: SeatProof) {
  update: play(input: $input, proof: $proof) { entry { ${RECEIPT} } } }`;

export const RESIGN = `mutation($input: MatchInput!, $proof: SeatProof) {
  update: resign(input: $input, proof: $proof) { entry { ${RECEIPT} } } }`;
