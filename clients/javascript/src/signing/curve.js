import { ed25519 } from "@noble/curves/ed25519.js";
import { bytesToNumberLE, equalBytes } from "@noble/curves/utils.js";
import { sha512 } from "@noble/hashes/sha2.js";
import { concatBytes } from "@noble/hashes/utils.js";

const { Point } = ed25519;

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

/** Checks without the cofactor, as the server does. The library's own `verify` accepts more. */
export function isSigned(publicKey, message, signature) {
  const key = pointOf(publicKey);
  if (!key || key.isSmallOrder() || signature.length !== 64) return false;
  const r = signature.subarray(0, 32);
  const s = bytesToNumberLE(signature.subarray(32));
  if (s >= Point.Fn.ORDER) return false;
  const challenge = bytesToNumberLE(sha512(concatBytes(r, publicKey, message))) % Point.Fn.ORDER;
  const due = Point.BASE.multiplyUnsafe(s).subtract(key.multiplyUnsafe(challenge));
  return !due.is0() && equalBytes(due.toBytes(), r);
}
