// Lets Python use the JavaScript client: each line that comes in is a call, or reads a property.

import { createInterface } from "node:readline";

import { Client, FairtableError } from "fairtable-client";
import { FileStore } from "fairtable-client/node";

const { now } = Date;
const { setTimeout: later } = globalThis;
/** How long the client waits for an update or an answer over a socket, and keeps an idle one. */
const SOCKET_WAITS_MS = [1000, 3000];
const library = {
  Client: (...given) => new Client(...given),
  FileStore: (folder) => new FileStore(folder),
  setClock: (aheadSeconds) => void (Date.now = () => now() + 1000 * aheadSeconds),
  trustTheSocket() {
    globalThis.setTimeout = (then, ms, ...given) =>
      later(then, SOCKET_WAITS_MS.includes(ms) ? 60_000 : ms, ...given);
  },
};
const objects = [library];

/** A move stays here and goes by its number, since the client knows it by its identity. */
function sent(_, value) {
  if (!value || typeof value !== "object" || Array.isArray(value) || "$" in value) return value;
  const isData = Object.getPrototypeOf(value) === Object.prototype;
  if (isData && !value.textUse) return value;
  return { $: objects.push(value) - 1, ...(isData && value) };
}

const received = (_, value) => (value?.$ === undefined ? value : objects[value.$]);

async function answer({ id, target, name, given }) {
  try {
    const result = given ? await target[name](...given) : target[name];
    return { id, result: result ?? null };
  } catch (error) {
    const kind = error instanceof FairtableError ? error.name : error.stack;
    return { id, error: { ...error, kind, message: error.message } };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  answer(JSON.parse(line, received)).then((said) => console.log(JSON.stringify(said, sent)));
}
process.exit();
