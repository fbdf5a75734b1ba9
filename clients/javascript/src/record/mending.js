// Undoes what tools do to a copy of a record. The digest in its signature tells if that worked.

import { canonical, hashOf } from "../hashes.js";
import { readJws } from "../signing/jws.js";
import { unreadable } from "./strict-json.js";

const TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d+))?(?:Z| ?([+-]\d\d):?(\d\d))?$/i;
/** What Windows-1252 shows for the bytes 0x80 to 0x9F. */
const WINDOWS_LETTERS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

function inUtc(text) {
  const [, day, time, digits = "", hours = "+00", minutes = "00"] = TIME.exec(text) ?? [];
  const moment = new Date(`${day}T${time}${hours}:${minutes}`);
  if (!day || Number.isNaN(moment.getTime())) return text;
  const fraction = digits.padEnd(6, "0").slice(0, 6);
  return `${moment.toISOString().slice(0, 19)}${Number(fraction) ? `.${fraction}` : ""}Z`;
}

function decodedAgain(text) {
  const byteOf = (letter) =>
    WINDOWS_LETTERS.includes(letter)
      ? 0x80 + WINDOWS_LETTERS.indexOf(letter)
      : letter.codePointAt(0);
  const bytes = /[^ -~]/.test(text) ? Array.from(text, byteOf) : null;
  if (!bytes || bytes.some((byte) => byte > 0xff)) return text;
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.from(bytes));
  } catch {
    return text;
  }
}

const composed = (text) => text.normalize("NFC");

function withTexts(node, mend) {
  if (typeof node === "string") return mend(node);
  if (Array.isArray(node)) return node.map((item) => withTexts(item, mend));
  if (node === null || typeof node !== "object") return node;
  return Object.fromEntries(
    Object.entries(node).map(([name, value]) => [name, withTexts(value, mend)]),
  );
}

export const recordDigest = (record) =>
  hashOf(
    canonical(Object.fromEntries(Object.entries(record).filter(([name]) => name !== "signature"))),
  );

/** The record as it was signed, or else the document as it is. */
export function mended(document) {
  const signed = readJws(document.signature)?.claims.recordDigest;
  const candidates = [{ record: document, digest: recordDigest(document) }];
  if (!signed || signed === candidates[0].digest) return document;
  for (const mend of [inUtc, decodedAgain, composed]) {
    for (const earlier of [...candidates]) {
      const record = withTexts(earlier.record, mend);
      const digest = recordDigest(record);
      if (digest === signed) return record;
      if (digest !== earlier.digest) candidates.push({ record, digest });
    }
  }
  if (
    typeof document.exportedAt === "string" &&
    inUtc(document.exportedAt) !== document.exportedAt
  ) {
    throw unreadable(
      "a tool rewrote its times, and they can't be put back. That says nothing against the server",
    );
  }
  return document;
}
