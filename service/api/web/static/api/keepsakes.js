// What the browser keeps of each match, out of the server's reach: the seed commitment that it was
// first shown, the entropy that it added, and receipts. Nothing is ever overwritten, so after a
// rewritten history both stories are here.

import { session } from "./session.js";

const STORE = "keepsakes";
let database;

const finished = (request, event = "success") =>
  new Promise((resolve, reject) => {
    request.addEventListener(event, () => resolve(request.result));
    request.onerror = request.onabort = () => reject(request.error);
  });

async function store(mode) {
  database ??= finished(
    Object.assign(indexedDB.open("fairtable"), {
      onupgradeneeded: ({ target }) => target.result.createObjectStore(STORE),
    }),
  );
  return (await database).transaction(STORE, mode).objectStore(STORE);
}

// In an IndexedDB key, an array sorts after every string and number.
const under = (...prefix) => IDBKeyRange.bound(prefix, [...prefix, []]);

/** If storage fails, play goes on and the player is told. */
async function orWithout(fallback, work) {
  const player = session()?.player.id;
  try {
    return player ? await work(player) : fallback;
  } catch {
    dispatchEvent(new Event("storagefailed"));
    return fallback;
  }
}

const keep = (matchId, kind, items) =>
  orWithout(undefined, async (player) => {
    const shelf = await store("readwrite");
    for (const [id, value] of items) {
      const key = [player, matchId, kind, ...id];
      shelf.count(key).onsuccess = ({ target }) => target.result || shelf.put(value, key);
    }
    await finished(shelf.transaction, "complete");
  });

const kept = (matchId, kind) =>
  orWithout([], async (player) =>
    finished((await store("readonly")).getAll(under(player, matchId, kind))),
  );

export const noteCommitment = ({ matchId, seedCommitment }) =>
  keep(matchId, "commitment", [[[], seedCommitment]]);

export const notedCommitment = async (matchId) => (await kept(matchId, "commitment"))[0];

export const keepEntropy = (matchId, entropy) => keep(matchId, "entropy", [[[entropy], entropy]]);

export const keptEntropy = (matchId) => kept(matchId, "entropy");

export const keepReceipts = (matchId, entries) =>
  keep(
    matchId,
    "receipt",
    entries.map(({ version, hash, receipt }) => [[version, hash], { version, hash, receipt }]),
  );

/** Each is { version, hash, receipt }, oldest first. */
export const keptReceipts = (matchId) => kept(matchId, "receipt");

export const forgetKeepsakes = () =>
  orWithout(undefined, async (player) =>
    finished((await store("readwrite")).delete(under(player))),
  );
