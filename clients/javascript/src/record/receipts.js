// Compares a player's receipts with what the record says now.

import { canonical, hashOf } from "../hashes.js";
import { readReceipt } from "../signing/jws.js";
import { isOver } from "./contents.js";
import { finding, microseconds } from "./findings.js";

/** Which effects a viewer may see takes the rules, so each choice is tried, up to this many effects. */
const MOST_EFFECTS_TO_TRY = 10;

const FLAWS = {
  CONTRADICTED: [
    "RECEIPT_CONTRADICTED",
    "shows that the server signed another history than the record's",
  ],
  UNKNOWN_KEY: ["UNTRUSTED_KEY", "is signed by an unknown key"],
  INVALID: ["BAD_RECEIPT", "was altered, or is for another match"],
};

const isAfter = (one, other) => microseconds(one) > microseconds(other);

/** Gives `{ version, outcome }`, and the receipt's `claims` if the server signed them for this match. */
export function judgeReceipt(record, keys, compact) {
  const jws = readReceipt(compact);
  if (!jws) return { version: null, outcome: "INVALID" };
  const { claims } = jws;
  const { version } = claims;
  if (!keys.has(jws.kid)) return { version, outcome: "UNKNOWN_KEY" };
  if (!jws.isSignedBy(keys.get(jws.kid)) || claims.matchId !== record.matchId)
    return { version, outcome: "INVALID" };
  return { version, outcome: outcomeOf(record, claims), claims };
}

/** One finding of each kind, since a rewritten entry changes every later hash too. */
export function receiptFindings(judged) {
  return Object.entries(FLAWS).flatMap(([outcome, [code, words]]) => {
    const failed = judged
      .filter((one) => one.outcome === outcome)
      .sort((one, other) => one.version - other.version);
    if (failed.length === 0) return [];
    const [{ version }] = failed;
    return finding(
      code,
      version,
      version === null ? "A receipt can't be read." : `The receipt for entry ${version} ${words}.`,
    );
  });
}

const entryOf = (record, wanted) => record.entries.find(({ version }) => version === wanted);

function outcomeOf(record, told) {
  const entry = entryOf(record, told.version);
  if (entry?.hash === told.hash) return contentOutcome(record, told, entry.body ?? entry.seen);
  if (!entry && !isOver(record) && isAfter(told.at, record.exportedAt)) return "NEWER_THAN_RECORD";
  return wasLostInRestore(record, told) ? "LOST_IN_RESTORE" : "CONTRADICTED";
}

function contentOutcome(record, told, content) {
  if (!Array.isArray(content?.effects)) return "HASH_CONFIRMED";
  const { effects, command } = content;
  const entropyDigest =
    effects.find((effect) => effect?.type === "EntropyAdded")?.entropyDigest ?? null;
  const isWhole = record.view === null || record.view.seesAll;
  const agrees =
    told.seedCommitment === record.seedCommitment &&
    told.at === content.at &&
    told.seat === content.seat &&
    told.entropyDigest === entropyDigest &&
    (told.move === null || !command || told.move === command.notation) &&
    mayBePartOf(effects, told.publicEffectsDigest) &&
    (!isWhole || mayBePartOf(effects, told.effectsDigest));
  if (!agrees) return "CONTRADICTED";
  const isMoveChecked = told.move === null || Boolean(command);
  return isMoveChecked && told.effectsDigest === hashOf(canonical(effects))
    ? "CONFIRMED"
    : "HASH_CONFIRMED";
}

function mayBePartOf(effects, digest) {
  if (effects.length > MOST_EFFECTS_TO_TRY) return true;
  const texts = effects.map(canonical);
  for (let chosen = 2 ** texts.length - 1; chosen >= 0; chosen--) {
    if (hashOf(`[${texts.filter((_, index) => chosen & (1 << index)).join(",")}]`) === digest)
      return true;
  }
  return false;
}

/**
 * Whether a restore explains the receipt: its entry came after the backup, and was replaced later.
 */
function wasLostInRestore(record, told) {
  const lost = told.seedCommitment === record.seedCommitment ? told.version : 1;
  const replaced = entryOf(record, lost);
  if (replaced && !isAfter((replaced.body ?? replaced.seen)?.at, told.at)) return false;
  return record.restores.some(
    (restore) => isAfter(restore.at, told.at) && lost > (restore.version ?? 0),
  );
}
