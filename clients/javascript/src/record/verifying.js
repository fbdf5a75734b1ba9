// The whole check of a record, with no server and no game's rules.

import { canonical } from "../hashes.js";
import { keysByThumbprint, readJws } from "../signing/jws.js";
import { checkContents } from "./contents.js";
import { finding, quoted } from "./findings.js";
import { recordDigest } from "./mending.js";
import { readRecord } from "./reading.js";
import { judgeReceipt, receiptFindings } from "./receipts.js";

export function verifyRecord(content, { keys, receipts = [], seatKeys = [], matchId } = {}) {
  const record = readRecord(content);
  const trusted = keysByThumbprint(keys ?? record.keys);
  const held = receipts.map((kept) => (kept.receipt ?? kept).trim());
  const judged = held.map((receipt) => judgeReceipt(record, trusted, receipt));
  const moves = judged
    .filter(({ claims }) => claims?.move)
    .map(({ claims }) => [claims.hash, claims.move]);
  const { flaw, outline } = checkContents(record, new Map(moves));
  const isAnother = matchId !== undefined && matchId !== record.matchId;
  const badSignature = signatureFlaw(record, trusted);
  // Anyone can alter a record and sign it with a new key, and list the server's key beside that.
  const vouches = (receipt, at) =>
    Boolean(judged[at].claims) && readJws(receipt).kid === readJws(record.signature).kid;
  const isRevoked = () => trusted.get(readJws(record.signature).kid).revoked;
  const signerKnown = !badSignature && !isRevoked() && (Boolean(keys) || held.some(vouches));
  const findings = [
    badSignature,
    isAnother &&
      finding("WRONG_SUMMARY", null, `The record is of another match, ${quoted(record.matchId)}.`),
    flaw,
    ...(flaw ? [] : seatKeys.map((pinned) => seatKeyFlaw(outline, pinned))),
    ...receiptFindings(judged),
    ...(record.damaged ?? []).map((field) =>
      finding("EVENT_DAMAGED", null, `The server can't read all of the match's ${quoted(field)}.`),
    ),
  ].filter(Boolean);
  return {
    ok: signerKnown && findings.length === 0,
    signerKnown,
    findings,
    receipts: judged.map(({ version, outcome }) => ({ version, outcome })),
    notChecked: [...notChecked(record, { outline, flaw, judged, keys, seatKeys })],
  };
}

function signatureFlaw(record, keys) {
  const jws = readJws(record.signature);
  if (jws && !keys.has(jws.kid)) {
    return finding(
      "UNTRUSTED_KEY",
      null,
      `The record is signed by the unknown key ${quoted(jws.kid)}.`,
    );
  }
  const holds =
    jws?.type === "fairtable-record+jws" &&
    jws.isSignedBy(keys.get(jws.kid)) &&
    jws.payload === canonical({ matchId: record.matchId, recordDigest: recordDigest(record) });
  return holds
    ? null
    : finding("BAD_SIGNATURE", null, "The record is not as the server signed it.");
}

const holders = (outline, { seat = null, key }) =>
  [...outline.seats.keys()].filter(
    (index) => outline.signer(index)?.publicKey === key && (seat ?? index) === index,
  );

function seatKeyFlaw(outline, pinned) {
  if (holders(outline, pinned).length > 0) return null;
  const who = Number.isInteger(pinned.seat) ? `Seat ${pinned.seat} does not have` : "No seat has";
  return finding("WRONG_SEAT_KEY", null, `${who} the key ${quoted(pinned.key)} in this record.`);
}

function* notChecked(record, { outline, flaw, judged, keys, seatKeys }) {
  yield "Whether each move was legal and each effect and score is right: that takes the game's rules, and so `fairtable verify`.";
  if (!keys) yield "Whose key it is: the key came from the record itself. Pin the server's keys.";
  const pinned = seatKeys.flatMap((one) => holders(outline, one));
  const unpinned = [...outline.seats.keys()].filter(
    (seat) => outline.signer(seat)?.publicKey && !pinned.includes(seat),
  );
  if (unpinned.length > 0) {
    yield `Who holds the key of seat ${unpinned.map(Number).join(" and seat ")}: it came from the record itself.`;
  }
  if (record.view !== null) {
    yield "Draws, other seats' signatures, and signatures on moves that no receipt names: the match is not over.";
  }
  if (flaw?.version) yield `Whatever follows entry ${flaw.version}: it rests on a finding.`;
  const witnessed = judged
    .filter(({ outcome }) => outcome === "CONFIRMED" || outcome === "HASH_CONFIRMED")
    .reduce((latest, { version }) => Math.max(latest, version), 0);
  if (witnessed < record.version) {
    yield `Whether the entries from ${witnessed + 1} on are those that the players were shown. A receipt pins all up to its entry.`;
  }
  if (record.restores.length > 0)
    yield "Whether the restore really took place: only the operator says so.";
}
