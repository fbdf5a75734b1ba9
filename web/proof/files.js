// A record, receipts and keys from someone's own files, told apart by what they hold.

import { Mishap } from "../refusals.js";
import { UnreadableRecord, readRecord, readText, verifyRecord } from "../vendor/fairtable-client.js";
import { isolated } from "../words.js";
import { serverKeys, summed } from "./own-check.js";

const MOST_BYTES = 16 * 2 ** 20;
const RECEIPT = /^["']?(eyJ[\w-]+\.[\w-]+\.[\w-]+)["']?$/;

function receiptsIn(text, refuse) {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const wrong = lines.findIndex((line) => line && !RECEIPT.test(line));
  if (!/^["']?eyJ/.test(text)) refuse("it is neither a record nor a list of receipts");
  if (wrong >= 0) refuse(`line ${wrong + 1} isn't a whole receipt`);
  return lines.filter(Boolean).map((line) => line.match(RECEIPT)[1]);
}

/** The keys in a keys file. A record's own keys don't count, since it can't vouch for itself. */
function keysIn(text) {
  try {
    const document = JSON.parse(text);
    return Array.isArray(document.keys) && !("entries" in document) ? document.keys : null;
  } catch {
    return null;
  }
}

/** Gives the file's `name`, with its `record`, `receipts` or `keys`. */
export async function readFile(file) {
  const { name } = file;
  function refuse(why) {
    throw new Mishap(`“${isolated(name)}” can't be read: ${why}.`);
  }
  if (file.size > MOST_BYTES) refuse("it is over 16 MB, which no record is");
  const content = await file.arrayBuffer().catch(() => refuse("it may be a folder"));
  try {
    const text = readText(new Uint8Array(content));
    if (!text.startsWith("{")) return { name, receipts: receiptsIn(text, refuse) };
    const keys = keysIn(text);
    return keys ? { name, keys } : { name, record: readRecord(text) };
  } catch (error) {
    if (!(error instanceof UnreadableRecord)) throw error;
    return refuse(error.message.replace(/^.*?: |[;.]( .*)?$/g, ""));
  }
}

/**
 * Checks dropped files, against a dropped keys file or else this server's keys. `hasOtherKeys`
 * says that the file has keys which this server doesn't, as a forger's would.
 */
export async function checkFiles(files) {
  const { record } = files.find((file) => file.record);
  const ours = await serverKeys();
  const keys = files.find((file) => file.keys)?.keys ?? ours;
  const hasOtherKeys = keys.some((key) => !ours.some(({ x }) => x === key?.x));
  const receipts = [...new Set(files.flatMap((file) => file.receipts ?? []))];
  // This server's own word on a key, such as that it is revoked, counts over the file's.
  const current = keys.map((key) => ours.find(({ x }) => x === key?.x) ?? key);
  const verification = verifyRecord(record, { keys: current, receipts });
  return { ...summed(verification, record), signerKnown: verification.signerKnown, hasOtherKeys };
}
