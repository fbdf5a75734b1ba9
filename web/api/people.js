// The people whom the player has met, and those whom she has blocked.

import { PAGE_INFO, ask, everyNode } from "./requests.js";
import { session } from "./session.js";

const PLAYER = "id name tag isBot";
const MET = `{ myMatches(first: 50) { nodes { seats { player { ${PLAYER} } } } } }`;
const BLOCKED = `query($after: String) { myBlocks(after: $after) { nodes { ${PLAYER} } ${PAGE_INFO} } }`;

/** The people of the player's latest matches as `met`, the latest first, and the `blocked`. */
export async function people() {
  const [{ myMatches }, blocked] = await Promise.all([
    ask(MET),
    everyNode(async (after) => (await ask(BLOCKED, { after })).myBlocks),
  ]);
  const leftOut = new Set([session()?.player.id, ...blocked.map(({ id }) => id)]);
  const met = myMatches.nodes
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
