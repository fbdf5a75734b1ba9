// Reads untrusted JSON within fixed limits, and refuses whatever two parsers might read differently.

import { UnreadableRecord } from "../errors.js";
import { quoted } from "./findings.js";

export const MOST_BYTES = 16 * 2 ** 20;
const MOST_MARKS = 600_000;
const MOST_DEPTH = 64;
const TOKENS = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[[\]{}]|-?\d[\d.eE+-]*/g;

export const unreadable = (why) => new UnreadableRecord(`It can't be read: ${why}.`);

function decodeUtf32(bytes, isLittleEndian) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let text = "";
  for (let at = 0; at < bytes.length; at += 4)
    text += String.fromCodePoint(view.getUint32(at, isLittleEndian));
  return text;
}

/** Text as it is, or bytes in UTF-8, -16 or -32. Their first letter is ASCII or a BOM, which tells which. */
export function readText(content) {
  if (content.length > MOST_BYTES) throw unreadable("it is larger than the limit of 16 MiB");
  let text = content;
  if (typeof content !== "string") {
    const [a, b, c, d] = content;
    const decode = (encoding) => new TextDecoder(encoding, { fatal: true }).decode(content);
    try {
      if ((a === 0 && b === 0) || (c === 0 && d === 0)) text = decodeUtf32(content, a !== 0);
      else
        text = decode(
          a === 0xff || b === 0 ? "utf-16le" : a === 0xfe || a === 0 ? "utf-16be" : "utf-8",
        );
    } catch {
      throw unreadable("it is not text in UTF-8, UTF-16 or UTF-32");
    }
  }
  if (text.trim() === "") throw unreadable("it is empty");
  return text.trim();
}

export function readJson(content) {
  const text = readText(content);
  if (text.length - text.replace(/[,:[{]/g, "").length > MOST_MARKS) {
    throw unreadable("it has over 600,000 commas, colons and opening brackets");
  }
  let document;
  try {
    document = JSON.parse(text);
  } catch {
    // The parser's message would quote the file, escape codes and all.
    throw unreadable("it is not JSON, or it breaks off");
  }
  checkTokens(text);
  return document;
}

/** Refuses a repeated field or an odd number, both of which `JSON.parse` would hide. */
function checkTokens(text) {
  const open = [];
  for (const [token, string, colon] of text.matchAll(TOKENS)) {
    if (string) {
      const value = JSON.parse(string);
      if (/\p{Cs}/u.test(value))
        throw unreadable("it contains an unpaired surrogate (U+D800 to U+DFFF)");
      if (colon && open.at(-1).has(value))
        throw unreadable(`an object has the field ${quoted(value)} twice`);
      if (colon) open.at(-1).add(value);
    } else if (token === "{" || token === "[") {
      if (open.push(new Set()) > MOST_DEPTH)
        throw unreadable(`it is nested more than ${MOST_DEPTH} levels deep`);
    } else if (token === "}" || token === "]") open.pop();
    else if (!/^-?\d+$/.test(token) || !Number.isSafeInteger(Number(token))) {
      throw unreadable(
        `it holds the number ${token.slice(0, 24)}; only integers under 2^53 are allowed`,
      );
    }
  }
}
