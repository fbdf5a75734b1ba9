// The server's signatures, on receipts and records.

import { bytesOf, canonical, fromBase64, hashOf, hexToBytes, toBase64 } from "../hashes.js";
import { isSigned } from "./curve.js";

const LONGEST_JWS = 16_384;

const encode = (bytes) =>
  toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replace(/=+$/, "");

function decode(text) {
  const bytes = fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
  if (encode(bytes) !== text) throw new SyntaxError("It is not base64url.");
  return bytes;
}

const textOf = (part) => new TextDecoder("utf-8", { fatal: true }).decode(decode(part));

/** The Ed25519 keys among some JWKs, by thumbprint. A key's own `kid` could be another key's. */
export function keysByThumbprint(jwks) {
  const usable = jwks.filter(
    (key) => key?.crv === "Ed25519" && /^[\w-]{42}[AEIMQUYcgkosw048]$/.test(key.x),
  );
  const thumbprint = ({ x }) =>
    encode(hexToBytes(hashOf(canonical({ crv: "Ed25519", kty: "OKP", x }))));
  return new Map(usable.map((key) => [thumbprint(key), key]));
}

/** Takes a compact JWS apart, without checking its signature. Null for any other text. */
export function readJws(compact) {
  try {
    const [header, payload, signature, ...more] = compact.split(".");
    if (more.length > 0 || compact.length > LONGEST_JWS) return null;
    const { alg, kid, typ, ...others } = JSON.parse(textOf(header));
    if (alg !== "EdDSA" || Object.keys(others).length > 0) return null;
    const signatureBytes = decode(signature);
    return {
      kid,
      type: typ,
      payload: textOf(payload),
      claims: { ...JSON.parse(textOf(payload)) },
      isSignedBy: ({ x }) => isSigned(decode(x), bytesOf(`${header}.${payload}`), signatureBytes),
    };
  } catch {
    return null;
  }
}

/** Takes a receipt apart, or gives null if it is not laid out as one. */
export function readReceipt(compact) {
  const jws = readJws(compact);
  const isReceipt = jws?.type === "fairtable-receipt+jws" && Number.isInteger(jws.claims.version);
  return isReceipt ? jws : null;
}
