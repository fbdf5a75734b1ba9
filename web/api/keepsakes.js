import { client } from "./client.js";
import { session } from "./session.js";
import { store } from "./store.js";

/** The receipts that this device kept, each as { version, hash, receipt }, oldest first. */
export const keptReceipts = (matchId) => client.receipts(matchId);

const kept = async (matchId, name) =>
  JSON.parse(await store.get(`players/${session()?.player.id}/matches/${matchId}/${name}`));

/** When this device sent each move that came too late, as { seenVersion, sentAt }. */
export async function keptLateMoves(matchId) {
  const keys = await store.keys(`players/${session()?.player.id}/matches/${matchId}/late/`);
  return Promise.all(keys.map(async (key) => JSON.parse(await store.get(key))));
}

/** The seed commitment that the player was first shown, or null. */
export const notedCommitment = (matchId) => kept(matchId, "commitment");

/** The client's { reason, version }, if it ever caught the server contradicting itself. */
export const keptAlarm = (matchId) => kept(matchId, "alarm");
