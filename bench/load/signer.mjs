// One seat's key and shares. Node's own Ed25519 takes less of the shared cores than the library's.
import { generateKeyPairSync, hash, randomBytes, sign } from "node:crypto";

const SHARES = 1024;

export function newSigner(matchId, seat) {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const chain = [randomBytes(32)];
  while (chain.length <= SHARES) chain.push(hash("sha256", chain.at(-1), "buffer"));
  const raw = publicKey.export({ type: "spki", format: "der" }).subarray(-32);
  return {
    commitment: { publicKey: raw.toString("hex"), anchor: chain.pop().toString("hex") },
    prove(action, move, seen) {
      const share = chain.pop().toString("hex");
      const deed = [matchId, seat, action, move, share, seen.version, seen.hash, seen.publicDigest];
      const statement = Buffer.from(JSON.stringify(["fairtable-seat-proof", ...deed]));
      return { seenVersion: seen.version, share, signature: sign(null, statement, privateKey).toString("hex") };
    },
  };
}
