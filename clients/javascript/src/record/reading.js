import { quoted } from "./findings.js";
import { mended } from "./mending.js";
import { readJson, unreadable } from "./strict-json.js";

const NEWEST_FORMAT = 3;

const text = (value) => typeof value === "string";
const whole = Number.isInteger;
const object = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
const orNull = (fits) => (value) => value === null || fits(value);
const objects = (value) => Array.isArray(value) && value.every(object);

const ENTRY = {
  version: whole,
  previous: text,
  digest: text,
  hash: text,
  body: orNull(object),
  seen: orNull(object),
};
const RECORD = {
  type: text,
  format: (value) => whole(value) && value > 0,
  exportedAt: text,
  matchId: text,
  gameId: text,
  rulesVersion: whole,
  status: (value) => ["WAITING", "PLAYING", "FINISHED", "ABANDONED"].includes(value),
  version: whole,
  seedCommitment: text,
  seed: orNull(text),
  standings: objects,
  disputes: objects,
  voiding: (value) => value === undefined || object(value),
  looks: objects,
  lateMoves: (value) => value === undefined || objects(value),
  damaged: (value) => value === undefined || (Array.isArray(value) && value.every(text)),
  restores: objects,
  view: orNull(object),
  edition: object,
  entries: objects,
  keys: objects,
  signature: text,
};

function requireLayout(document, layout) {
  const isWrong = (name) => !Object.hasOwn(layout, name) || !layout[name](document[name]);
  const wrong = Object.keys({ ...layout, ...document }).find(isWrong);
  if (wrong !== undefined)
    throw unreadable(`its field ${quoted(wrong)} is missing, unknown or of the wrong type`);
}

/** Takes text, bytes, or a record that was parsed already. */
export function readRecord(content) {
  const isRaw = typeof content === "string" || content instanceof Uint8Array;
  const document = readJson(isRaw ? content : (JSON.stringify(content) ?? ""));
  if (document?.type !== "fairtable-record") {
    throw unreadable("it is JSON, but no record; save the answer to /v1/matches/ID/record");
  }
  if (whole(document.format) && document.format > NEWEST_FORMAT) {
    throw unreadable(`it is a record of the newer format ${document.format}; upgrade this package`);
  }
  requireLayout(document, RECORD);
  for (const entry of document.entries) requireLayout(entry, ENTRY);
  return mended(document);
}
