// The test vectors of docs/record.md, held against the package's inner parts.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  ZEROS,
  bytesToHex,
  canonical,
  hashOf,
  hexToBytes,
} from "../node_modules/fairtable-client/src/hashes.js";
import { digestOf, linkHash, saltOf } from "../node_modules/fairtable-client/src/record/chain.js";
import { drawnValue } from "../node_modules/fairtable-client/src/record/draws.js";
import { hasPrimeOrder } from "../node_modules/fairtable-client/src/signing/curve.js";
import { keysByThumbprint, readJws } from "../node_modules/fairtable-client/src/signing/jws.js";
import * as proofs from "../node_modules/fairtable-client/src/signing/proofs.js";
import { Secret } from "../node_modules/fairtable-client/src/signing/secret.js";

const first = JSON.parse(process.env.VECTORS);
const signed = JSON.parse(process.env.SIGNED_VECTORS);
const seed = hexToBytes(first.seed);
const keys = new Secret(signed.secret).seatKeys(signed.seat);

test("the chain", () => {
  assert.equal(hashOf(seed), first.commitment);
  assert.equal(canonical(first.body), first.canonicalBody);
  assert.equal(bytesToHex(saltOf(seed, 1)), first.salt);
  assert.equal(digestOf(seed, 1, first.body), first.digest);
  assert.equal(
    linkHash(first.matchId, { version: 1, previous: ZEROS, digest: first.digest }),
    first.hash,
  );
});

test("draws from entropy and from shares", () => {
  assert.deepEqual(
    first.entropy.map((entropy) => hashOf(entropy)),
    first.entropyDigests,
  );
  for (const draw of first.draws)
    assert.equal(drawnValue(seed, first.entropyDigests, draw), draw.value);
  const { chance } = signed;
  for (const draw of chance.draws) {
    assert.equal(drawnValue(hexToBytes(chance.seed), chance.countedShares, draw), draw.value);
  }
});

test("the server's signature", () => {
  const jws = readJws(first.jws);
  assert.deepEqual([jws.kid, jws.claims], [first.kid, first.claims]);
  assert.ok(jws.isSignedBy(keysByThumbprint([{ crv: "Ed25519", x: first.x }]).get(first.kid)));
  assert.equal(readJws(`${first.jws.slice(0, -1)}h`), null, "stray bits");
});

test("a secret, its keys and its shares", () => {
  assert.equal(new Secret(signed.typedSecret).reveal(), signed.secret);
  assert.equal(new Secret(signed.normalSecret).recoverySecret(), signed.recoverySecret);
  assert.deepEqual([keys.publicKey, keys.anchor], [signed.seat.publicKey, signed.seat.anchor]);
  for (const [number, share] of Object.entries(signed.seat.shares))
    assert.equal(keys.share(number), share);
});

test("public digests and proofs", () => {
  let digest = ZEROS;
  for (const { publicEffects, publicDigest } of signed.publicDigests) {
    digest = proofs.nextPublicDigest(digest, publicEffects);
    assert.equal(digest, publicDigest);
  }
  for (const proof of signed.proofs) {
    assert.equal(new TextDecoder().decode(proofs.statementBytes(proof)), proof.signedBytes);
    assert.equal(keys.sign(proof), proof.signature);
    assert.ok(proofs.isStatementSigned(proof, keys.publicKey, proof.signature));
    assert.ok(!proofs.isStatementSigned({ ...proof, seat: 0 }, keys.publicKey, proof.signature));
  }
});

test("keys to refuse", () => {
  assert.ok(hasPrimeOrder(hexToBytes(keys.publicKey)));
  for (const [name, key] of Object.entries(signed.refusedKeys))
    assert.ok(!hasPrimeOrder(hexToBytes(key)), name);
});
