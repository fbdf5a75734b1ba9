// What a player signs, and how her shares hang together.

import { bytesOf, canonical, hashOf, hexToBytes, isHex } from "../hashes.js";
import { isSigned } from "./curve.js";

export const SHARES_IN_A_CHAIN = 1024;

export function earlierShare(share, steps) {
  for (let step = 0; step < steps; step++) share = hashOf(hexToBytes(share));
  return share;
}

export const nextPublicDigest = (previous, publicEffects) =>
  hashOf(previous, hashOf(publicEffects));

export function statementBytes({
  matchId,
  seat,
  action,
  move,
  share,
  seenVersion,
  seenHash,
  publicDigest,
}) {
  const signed = [matchId, seat, action, move, share, seenVersion, seenHash, publicDigest];
  return bytesOf(canonical(["fairtable-seat-proof", ...signed]));
}

export const isStatementSigned = (statement, publicKey, signature) =>
  isHex(publicKey, 32) &&
  isHex(signature, 64) &&
  isSigned(hexToBytes(publicKey), statementBytes(statement), hexToBytes(signature));
