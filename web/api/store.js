// The client's store. If the browser blocks storage, play goes on from memory and the player is
// told. A secret that can't be read is never taken for a missing one, which would be replaced.

import { Mishap } from "../refusals.js";
import { BrowserStore, MemoryStore } from "../vendor/fairtable-client.js";
import { remember, remembered } from "./remembered.js";
import { inSlot } from "./slots.js";

const UNREADABLE = "This browser can't read your code just now. Please reload the page.";

const lasting = new BrowserStore();
const passing = new MemoryStore();
let hasFailed = false;
let persistence;

const isSecret = (key) => key.endsWith("/secret");
const isBlocked = (error) => error.name === "SecurityError" || !globalThis.indexedDB;

/** A secret that IndexedDB won't take goes to `localStorage`, so it lasts as her token does. */
const spare = {
  get: (key) => (isSecret(key) ? remembered(key) : passing.get(key)),
  set: (key, value) => (isSecret(key) ? remember(key, value) : passing.set(key, value)),
  delete: (key) => (isSecret(key) ? remember(key, null) : passing.delete(key)),
};

function noteFailure() {
  hasFailed = true;
  dispatchEvent(new Event("storagefailed"));
}

/** Tries twice, since a browser may drop its connection to IndexedDB. Null if both fail. */
async function attempt(work, mustAnswer = false) {
  try {
    return await work().catch(work);
  } catch (error) {
    noteFailure();
    if (mustAnswer && !isBlocked(error)) throw new Mishap(UNREADABLE);
    return null;
  }
}

/** Asks the browser not to clear this site's storage. It may say no. */
function askToPersist(key) {
  if (isSecret(key)) persistence ??= navigator.storage?.persist?.().catch(() => false);
}

export const store = {
  async get(key) {
    askToPersist(key);
    return (await spare.get(key)) ?? attempt(() => lasting.get(key), isSecret(key));
  },
  async set(key, value) {
    askToPersist(key);
    const isKept = await attempt(() => lasting.set(key, value).then(() => true));
    await (isKept ? spare.delete(key) : spare.set(key, value));
  },
  async delete(key) {
    await Promise.all([spare.delete(key), attempt(() => lasting.delete(key))]);
  },
  async keys(prefix) {
    const kept = (await attempt(() => lasting.keys(prefix))) ?? [];
    const secret = (await spare.get(`${prefix}secret`)) ? [`${prefix}secret`] : [];
    return [...new Set([...kept, ...secret, ...(await passing.keys(prefix))])];
  },
};

/** One profile's store. Only the session is her slot's, since the client files all else by player. */
export function storeOf(slot) {
  const name = inSlot("session", slot);
  const keep = async (session) => remember(name, session) || noteFailure();
  return {
    ...store,
    get: async (key) => (key === "session" ? JSON.stringify(remembered(name)) : store.get(key)),
    set: (key, value) => (key === "session" ? keep(JSON.parse(value)) : store.set(key, value)),
    delete: (key) => (key === "session" ? keep(null) : store.delete(key)),
  };
}

/**
 * Whether the player's secret would outlast a reload. If not, she must not take a seat that needs
 * it.
 */
export async function isStoring() {
  await store.keys("keys/");
  return !hasFailed;
}
