// What the browser can check without taking the server's word. `fairtable verify` does the rest.

import { counted } from "../words.js";
import { hex } from "./connection.js";
import { keptEntropy, keptReceipts, notedCommitment } from "./keepsakes.js";

const sha256 = async (bytes) => hex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)));

const fromHex = (text) => Uint8Array.from(text.match(/../g), (pair) => parseInt(pair, 16));

const check = (ok, ifSo, ifNot) => ({ ok, text: ok ? ifSo : ifNot });

async function* checks(match, entries) {
  const noted = await notedCommitment(match.matchId);
  if (noted) {
    yield check(
      noted === match.seedCommitment,
      "The server's promise about the dice is the one that this browser first saw.",
      "The server's promise about the dice has changed since this browser first saw it.",
    );
  }
  // A receipt may be newer than this copy of the log, unless the match is over.
  const receipts = (await keptReceipts(match.matchId)).filter(
    ({ version }) => match.seed || version <= match.version,
  );
  const broken = receipts.find(({ version, hash }) => entries[version - 1]?.hash !== hash);
  if (receipts.length > 0) {
    yield check(
      !broken,
      `The history agrees with your ${counted(receipts.length, "receipt")}.`,
      `The history no longer agrees with your receipt for entry ${broken?.version}.`,
    );
  }
  if (!crypto.subtle) return; // Browsers hash only over HTTPS and on localhost.
  const logged = entries.flatMap(({ effects }) => effects.map((effect) => effect.entropyDigest));
  const mine = await Promise.all(
    (await keptEntropy(match.matchId)).map((text) => sha256(new TextEncoder().encode(text))),
  );
  if (mine.length > 0) {
    yield check(
      mine.every((digest) => logged.includes(digest)),
      "This browser's own randomness went into the dice.",
      "This browser's own randomness is missing from the history.",
    );
  }
  if (match.seed) {
    yield check(
      (await sha256(fromHex(match.seed))) === match.seedCommitment,
      "The secret seed, now revealed, is the one that was promised.",
      "The secret seed, now revealed, is not the one that was promised.",
    );
  }
}

export const CHECKED = "version hash effects { ... on EntropyAdded { entropyDigest } }";

/** Each result is { ok, text }. Call it before keeping these entries' own receipts. */
export async function ownChecks(match, entries) {
  const results = [];
  for await (const result of checks(match, entries)) results.push(result);
  return results;
}
