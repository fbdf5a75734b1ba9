// What the browser can find out without taking the server's word.

import { keptAlarm, keptReceipts, notedCommitment } from "../api/keepsakes.js";
import { readMatch } from "../api/matches.js";
import { readRecord, verifyRecord } from "../vendor/fairtable-client.js";

export const KEYS_ADDRESS = ".well-known/jwks.json";

export const serverKeys = async () => (await (await fetch(KEYS_ADDRESS)).json()).keys;

/** A verification, with what the page tells of it. */
export function summed({ findings, receipts }, record) {
  const outcomes = (...names) => receipts.filter(({ outcome }) => names.includes(outcome));
  return {
    findings,
    entryCount: record.entries.length,
    isOver: record.view === null,
    signedMoves: record.entries.filter(({ body }) => body?.command?.proof).length,
    agreeing: outcomes("CONFIRMED", "HASH_CONFIRMED").length,
    newer: outcomes("NEWER_THAN_RECORD"),
    firstLost: outcomes("LOST_IN_RESTORE")[0]?.version,
  };
}

const places = (standings) =>
  standings.map(({ seat, place, score }) => [seat, place, score].join()).sort().join(" ");

/** Finds where the screen differs from the record, which would then prove nothing about it. */
function differences({ matchId, version, hash, status, standings }, record) {
  if (!hash) return [];
  const isOver = status === "FINISHED" || status === "ABANDONED";
  const agrees =
    record.matchId === matchId &&
    record.entries[version - 1]?.hash === hash &&
    (!isOver || (record.status === status && places(record.standings) === places(standings)));
  return agrees ? [] : [{ code: "SHOWN_OTHERWISE", version }];
}

/** What this device saw earlier, and no record can show. */
async function memories(matchId, record, { firstLost }) {
  const [noted, alarm] = await Promise.all([notedCommitment(matchId), keptAlarm(matchId)]);
  if (noted && noted !== record.seedCommitment) return [{ code: "COMMITMENT_CHANGED", version: null }];
  // A restore explains a changed history, and a second device of the player's a strange commitment.
  const isExplained = firstLost || alarm?.reason === "COMMITTED_ELSEWHERE";
  return alarm && !isExplained ? [{ code: alarm.reason, version: alarm.version }] : [];
}

export async function checkOwn(shown) {
  const receipts = (await keptReceipts(shown.matchId)).map(({ receipt }) => receipt);
  const [{ record: text }, keys] = await Promise.all([
    readMatch(shown.matchId, "record"),
    serverKeys(),
  ]);
  const record = readRecord(text);
  const own = summed(verifyRecord(record, { keys, receipts }), record);
  // The record was fetched after the receipts were read, so none can be newer.
  const cutOff = own.newer.map(({ version }) => ({ code: "RECEIPT_CONTRADICTED", version }));
  const findings = [...own.findings, ...cutOff];
  if (findings.length === 0)
    findings.push(...differences(shown, record), ...(await memories(shown.matchId, record, own)));
  return { ...own, findings };
}
