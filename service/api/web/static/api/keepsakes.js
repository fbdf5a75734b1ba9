import { client } from "./client.js";
import { session } from "./session.js";
import { store } from "./store.js";

/** Each is { version, hash, receipt }, oldest first. */
export const keptReceipts = (matchId) => client.receipts(matchId);

const shelfOf = (matchId) => `players/${session()?.player.id}/matches/${matchId}`;

export const notedCommitment = async (matchId) =>
  JSON.parse(await store.get(`${shelfOf(matchId)}/commitment`));

export const keptEntropy = async (matchId) =>
  (await store.keys(`${shelfOf(matchId)}/entropy/`)).map((key) => key.split("/").at(-1));

export async function keepReceipts(matchId) {
  (await client.openMatch(matchId, { despiteAlarm: true })).close();
}
