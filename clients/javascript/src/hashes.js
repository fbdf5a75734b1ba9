// None of this uses `crypto.subtle`, which browsers withhold from pages on plain HTTP.

import { hmac as keyedHash } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, hexToBytes, randomBytes } from "@noble/hashes/utils.js";

export { bytesToHex, hexToBytes };

export const ZEROS = "0".repeat(64);

const encoder = new TextEncoder();

export const bytesOf = (value) => (typeof value === "string" ? encoder.encode(value) : value);

/** The SHA-256 of texts and bytes, joined, in hexadecimal. */
export const hashOf = (...parts) => bytesToHex(sha256(concatBytes(...parts.map(bytesOf))));

export const hmac = (key, message) => keyedHash(sha256, key, bytesOf(message));

export const randomHex = (size) => bytesToHex(randomBytes(size));

/** Whether it spells `size` bytes in the one accepted way. */
export const isHex = (text, size) =>
  typeof text === "string" && text.length === 2 * size && /^[0-9a-f]*$/.test(text);

/** The canonical JSON of RFC 8785. */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${canonical(name)}:${canonical(value[name])}`).join(",")}}`;
}

export const toBase64 = (bytes) => btoa(String.fromCharCode(...bytes));

export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
