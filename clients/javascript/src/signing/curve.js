import { ed25519 } from "@noble/curves/ed25519.js";
import { bytesToHex, bytesToNumberLE, equalBytes } from "@noble/curves/utils.js";
import { sha512 } from "@noble/hashes/sha2.js";
import { concatBytes } from "@noble/hashes/utils.js";

const { Point } = ed25519;
const REMEMBERED_KEYS = 16;
const USES_BEFORE_A_TABLE = 4;
const TABLE_BITS = 5;

const recentKeys = new Map();

function pointOf(bytes) {
  try {
    return Point.fromBytes(bytes);
  } catch {
    return null;
  }
}

export function hasPrimeOrder(publicKey) {
  const point = pointOf(publicKey);
  return point !== null && !point.isSmallOrder() && point.isTorsionFree();
}

/** Null for a key that can't sign. One in steady use gets a table of multiples, for speed. */
function keyOf(publicKey) {
  const name = bytesToHex(publicKey);
  const known = recentKeys.get(name) ?? { point: pointOf(publicKey), uses: 0 };
  if (!known.point || known.point.isSmallOrder()) return null;
  recentKeys.delete(name);
  recentKeys.set(name, known);
  if (recentKeys.size > REMEMBERED_KEYS) recentKeys.delete(recentKeys.keys().next().value);
  if (++known.uses === USES_BEFORE_A_TABLE) known.point.precompute(TABLE_BITS);
  return known.point;
}

/** Checks without the cofactor, as the server does. The library's own `verify` accepts more. */
export function isSigned(publicKey, message, signature) {
  const key = keyOf(publicKey);
  if (!key || signature.length !== 64) return false;
  const r = signature.subarray(0, 32);
  const s = bytesToNumberLE(signature.subarray(32));
  if (s >= Point.Fn.ORDER) return false;
  const challenge = bytesToNumberLE(sha512(concatBytes(r, publicKey, message))) % Point.Fn.ORDER;
  const due = Point.BASE.multiplyUnsafe(s).subtract(key.multiplyUnsafe(challenge));
  return !due.is0() && equalBytes(due.toBytes(), r);
}
