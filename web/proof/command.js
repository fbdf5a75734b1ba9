// The command that checks a record on a computer of the player's own, rules and all.

import { h } from "../dom.js";

/** A file's name as one word of a shell, which can't be taken for an option. */
function word(name) {
  const path = name.startsWith("-") ? `./${name}` : name;
  return /^[\w.:/-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

/** Without a file of `keys`, the command asks this server for its own. */
export function verifyCommand({ record, keys, receipts }) {
  const words = [
    "fairtable verify",
    word(record),
    "--jwks",
    word(keys ?? new URL(".", document.baseURI).href),
    ...receipts.flatMap((name) => ["--receipt", word(name)]),
  ];
  return h("code.command", words.map((word, index) => [index > 0 && " ", h("span", word)]));
}
