// The order of the entries, and their hashes.

import { ZEROS, canonical, hashOf, hmac } from "../hashes.js";
import { finding } from "./findings.js";

export const saltOf = (seed, version) => hmac(seed, `salt:${version}`);

export const digestOf = (seed, version, body) => hashOf(saltOf(seed, version), canonical(body));

export const linkHash = (matchId, { version, previous, digest }) =>
  hashOf(canonical([matchId, version, previous, digest]));

/** The first flaw, or null. Without a seed, the bodies' digests can't be checked. */
export function chainFlaw({ matchId, entries, version: last }, seed) {
  for (const [index, entry] of entries.entries()) {
    const due = index + 1;
    if (entry.version < due) {
      const version = entry.version > 0 ? entry.version : null;
      return finding("ENTRY_EXTRA", version, `There is an entry ${entry.version} too many.`);
    }
    if (entry.version > due) {
      return entries.some(({ version }) => version === due)
        ? finding("ENTRY_OUT_OF_ORDER", due, `Entry ${entry.version} stands where ${due} belongs.`)
        : finding("ENTRY_MISSING", due, `Entry ${due} is missing.`);
    }
    if (
      entry.hash !== linkHash(matchId, entry) ||
      (seed && entry.digest !== digestOf(seed, due, entry.body))
    ) {
      return finding("ENTRY_CHANGED", due, `Entry ${due} was changed after it was sealed.`);
    }
    if (entry.previous !== (entries[index - 1]?.hash ?? ZEROS)) {
      return finding(
        "CHAIN_BROKEN",
        index || 1,
        `Entry ${due} was not built on the entry before it.`,
      );
    }
  }
  const next = entries.length + 1;
  return next === 1 || next <= last
    ? finding("ENTRY_MISSING", next, `Entry ${next} is missing.`)
    : null;
}
