// The people whom the player has met, and those whom she has blocked.

import { remember, remembered } from "./remembered.js";
import { PAGE_INFO, ask, everyNode } from "./requests.js";
import { session } from "./session.js";

const PLAYER = "id name tag isBot";
const MET = `{ myMatches(first: 50) { nodes { status table { __typename } seats { player { ${PLAYER} } } } } }`;
const BLOCKED = `query($after: String) { myBlocks(after: $after) { nodes { ${PLAYER} } ${PAGE_INFO} } }`;

const ONE = `query($id: ID!) { player(id: $id) { ${PLAYER} } }`;
const MOST_REMOVED = 10;

const shelf = () => `removed.${session()?.player.id}`;
const removedIds = () => remembered(shelf()) ?? [];

/** No seat shows whom the player took off her table, so this device keeps their ids. */
export const noteRemoved = ({ id }) =>
  remember(shelf(), [...new Set([id, ...removedIds()])].slice(0, MOST_REMOVED));

export const forgetRemoved = (playerId) => remember(`removed.${playerId}`, null);

export async function removedPeople() {
  const found = await Promise.all(removedIds().map((id) => ask(ONE, { id })));
  return found.flatMap(({ player }) => (player ? { ...player, name: player.name ?? "A player" } : []));
}

/** The people of the player's latest matches as `met`, the latest first, and the `blocked`. */
export async function people() {
  const [{ myMatches }, blocked] = await Promise.all([
    ask(MET),
    everyNode(async (after) => (await ask(BLOCKED, { after })).myBlocks),
  ]);
  const leftOut = new Set([session()?.player.id, ...blocked.map(({ id }) => id)]);
  const met = myMatches.nodes
    .filter(({ status, table }) => status === "WAITING" || table)
    .flatMap(({ seats }) => seats.map(({ player }) => player))
    .filter((player) => player?.name && !player.isBot && !leftOut.has(player.id));
  return {
    met: [...new Map(met.map((player) => [player.id, player])).values()],
    // A block reveals no name, so the tag may be all that tells them apart.
    blocked: blocked.map((player) => ({ ...player, name: player.name ?? "A player" })),
  };
}

export const block = ({ id }) => ask("mutation($id: ID!) { blockPlayer(id: $id) { id } }", { id });

export const unblock = ({ id }) =>
  ask("mutation($id: ID!) { unblockPlayer(id: $id) { id } }", { id });
