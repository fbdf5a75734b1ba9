#!/usr/bin/env node
// Exits with 0 for a sound record, 1 for findings, 2 if a file can't be read, and 3 if the record's
// signer is unknown.

import { createReadStream } from "node:fs";
import { parseArgs } from "node:util";

import { UnreadableRecord } from "../errors.js";
import { MOST_BYTES, readJson, readText, unreadable } from "../record/strict-json.js";
import { verifyRecord } from "../record/verifying.js";
import { readReceipt } from "../signing/jws.js";

const USAGE =
  "Usage: fairtable-verify RECORD [--jwks URL|FILE] [--receipt FILE]... [--seat-key [SEAT=]KEY]... [--json]";
const OPTIONS = {
  jwks: { type: "string" },
  receipt: { type: "string", multiple: true, default: [] },
  "seat-key": { type: "string", multiple: true, default: [] },
  json: { type: "boolean" },
  help: { type: "boolean", short: "h" },
};

async function bytesIn(stream) {
  const chunks = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    if ((size += chunk.length) > MOST_BYTES) break;
  }
  return Buffer.concat(chunks);
}

/** `read` takes the file's bytes. "-" is standard input. */
async function fromFile(path, read) {
  try {
    return read(await bytesIn(path === "-" ? process.stdin : createReadStream(path)));
  } catch (error) {
    if (!(error instanceof UnreadableRecord) && !error.syscall) throw error;
    throw new UnreadableRecord(`${path}: ${error.message}`);
  }
}

function readKeys(bytes) {
  const set = readJson(bytes);
  if (Array.isArray(set?.keys) && !("signature" in set)) return set.keys;
  throw unreadable("it is no JWK Set; save the answer to /.well-known/jwks.json");
}

/** Follows no redirect, which could lead to keys that the user never chose to trust. */
async function pinnedKeys(source) {
  if (!/^https?:\/\//i.test(source)) return fromFile(source, readKeys);
  try {
    const url = new URL(source);
    if (!url.pathname.endsWith(".json"))
      url.pathname = `${url.pathname.replace(/\/+$/, "")}/.well-known/jwks.json`;
    const answer = await fetch(url, { redirect: "manual", signal: AbortSignal.timeout(20_000) });
    if (answer.status !== 200) throw new Error(`${url} answered with status ${answer.status}.`);
    return readKeys(await bytesIn(answer.body));
  } catch (error) {
    throw new UnreadableRecord(`${source}: ${error.cause?.message || error.message}`);
  }
}

function readReceipts(bytes) {
  const lines = readText(bytes)
    .split(/\r\n?|\n/)
    .map((line) => line.trim().replace(/^"|"$/g, ""));
  const wrong = lines.findIndex((line) => line && !readReceipt(line));
  if (wrong >= 0) throw unreadable(`line ${wrong + 1} is no receipt`);
  return lines.filter(Boolean);
}

function readSeatKey(given) {
  const [, seat, key] = /^(?:(\d+)=)?([0-9a-f]{64})$/.exec(given.trim().toLowerCase()) ?? [];
  if (!key)
    throw new UnreadableRecord("--seat-key takes 64 hexadecimal digits, perhaps after SEAT=.");
  return { seat: seat ? Number(seat) : null, key };
}

function report({ ok, signerKnown, findings, notChecked }) {
  if (ok) console.log("The record is sound, rules aside.");
  if (findings.length > 0) console.log("The record is NOT sound.");
  if (!signerKnown)
    console.log(
      "SIGNER UNKNOWN: anyone could have made this record. Give the server's URL with --jwks, " +
        "or a receipt under the same key with --receipt. If that key is revoked, fetch the record again.",
    );
  for (const { code, message } of findings) console.log(`${code}: ${message}`);
  console.log("Not checked:");
  for (const sentence of notChecked) console.log(`- ${sentence}`);
}

async function main() {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (values.help) return console.log(USAGE);
  if (positionals.length !== 1) throw new UnreadableRecord(USAGE);
  const options = {
    keys: values.jwks === undefined ? undefined : await pinnedKeys(values.jwks),
    receipts: (
      await Promise.all(values.receipt.map((path) => fromFile(path, readReceipts)))
    ).flat(),
    seatKeys: values["seat-key"].map(readSeatKey),
  };
  const verification = await fromFile(positionals[0], (bytes) => verifyRecord(bytes, options));
  if (values.json) console.log(JSON.stringify(verification, null, 2));
  else report(verification);
  process.exitCode = verification.ok ? 0 : verification.findings.length > 0 ? 1 : 3;
}

await main().catch((error) => {
  const isMisuse = error.code?.startsWith("ERR_PARSE_ARGS");
  console.error(
    error instanceof UnreadableRecord
      ? error.message
      : isMisuse
        ? `${error.message}\n${USAGE}`
        : error,
  );
  process.exitCode = 2;
});
