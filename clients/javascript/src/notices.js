import { equalBytes } from "@noble/curves/utils.js";
import { concatBytes } from "@noble/hashes/utils.js";

import { WebhookError } from "./errors.js";
import { bytesOf, fromBase64, hmac, toBase64 } from "./hashes.js";

const NOTICE = `id cursor kind at matchId group reference version disputeId playerIds
  standings { seat place score }`;
const TOLERANCE_SECONDS = 300;

export const EVERY_NOTICE = {
  page: `query($after: String, $kinds: [NoticeKind!]) { page: notices(after: $after, kinds: $kinds) {
    nodes { ${NOTICE} } pageInfo { hasNextPage endCursor } } }`,
  follow: `subscription($after: String, $kinds: [NoticeKind!]) {
    notice: noticeUpdates(after: $after, kinds: $kinds) { ${NOTICE} } }`,
};

export const OWN_NOTICES = {
  page: `query($after: String) { page: myNotices(after: $after) {
    nodes { ${NOTICE} } pageInfo { hasNextPage endCursor } } }`,
  follow: `subscription($after: String) { notice: myNoticeUpdates(after: $after) { ${NOTICE} } }`,
};

export async function* followNotices(client, documents, { after = null, kinds, signal }) {
  // A subscription without a cursor would start from now, and the first page gives one.
  if (after === null) {
    const { page } = await client.request(documents.page, { kinds }, { signal });
    yield* page.nodes;
    after = page.pageInfo.endCursor;
  }
  for await (const { notice } of client.subscribe(documents.follow, () => ({ after, kinds }), {
    signal,
  })) {
    after = notice.cursor;
    yield notice;
  }
}

export function verifyWebhook(body, headers, secret) {
  if (typeof body !== "string" && !(body instanceof Uint8Array)) {
    throw new TypeError("Pass the body as it came, in text or bytes, and not as parsed JSON.");
  }
  const pairs =
    typeof headers.entries === "function" ? [...headers.entries()] : Object.entries(headers);
  const [id, timestamp, signatures] = ["id", "timestamp", "signature"].map((name) => {
    const value = pairs.find(([given]) => given.toLowerCase() === `webhook-${name}`)?.[1];
    if (!value) throw new WebhookError(`The header webhook-${name} is missing.`);
    return String(value);
  });
  if (!(Math.abs(Date.now() / 1000 - Number(timestamp)) <= TOLERANCE_SECONDS)) {
    throw new WebhookError("The webhook's timestamp is more than five minutes from now.");
  }
  const signed = concatBytes(bytesOf(`${id}.${timestamp}.`), bytesOf(body));
  const due = [secret].flat().map((one) => bytesOf(`v1,${toBase64(hmac(keyOf(one), signed))}`));
  if (!signatures.split(" ").some((given) => due.some((one) => equalBytes(one, bytesOf(given))))) {
    throw new WebhookError("The webhook is not signed with that secret, or was altered.");
  }
  return JSON.parse(new TextDecoder().decode(bytesOf(body))).data;
}

function keyOf(secret) {
  const base64 = /^(?:whsec_)?([A-Za-z0-9+/]{16,}={0,2})$/.exec(secret?.trim())?.[1];
  if (!base64) throw new TypeError("Expected a secret as `fairtable webhooks secret` prints it.");
  return fromBase64(base64);
}
