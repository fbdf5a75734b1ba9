// The client's store. If the browser blocks storage, play goes on from memory and the player is
// told.

import { BrowserStore, MemoryStore } from "../vendor/fairtable-client.js";

const lasting = new BrowserStore();
const passing = new MemoryStore();
let hasFailed = false;

async function attempt(work) {
  try {
    return await work();
  } catch {
    hasFailed = true;
    dispatchEvent(new Event("storagefailed"));
    return null;
  }
}

export const store = {
  get: async (key) => (await passing.get(key)) ?? attempt(() => lasting.get(key)),
  async set(key, value) {
    const isKept = await attempt(() => lasting.set(key, value).then(() => true));
    await (isKept ? passing.delete(key) : passing.set(key, value));
  },
  async delete(key) {
    await Promise.all([passing.delete(key), attempt(() => lasting.delete(key))]);
  },
  async keys(prefix) {
    const kept = (await attempt(() => lasting.keys(prefix))) ?? [];
    return [...new Set([...kept, ...(await passing.keys(prefix))])];
  },
};

/**
 * Whether the player's secret would outlast a reload. If not, she must not take a seat that needs
 * it.
 */
export async function isStoring() {
  await store.keys("keys/");
  return !hasFailed;
}
