// GraphQL over HTTP.

import {
  ApiError,
  ENDPOINT,
  backOff,
  randomHex,
  reportTrouble,
  unreachable,
} from "./connection.js";
import { loseSession, session } from "./session.js";

const MOST_FAILURES = 30;
const PATIENCE_MS = 20_000;
let clockError = 0;

/** The server's time, for a device whose own clock is wrong. */
export const now = () => Date.now() - clockError;

function noteServerTime(response) {
  const error = Date.now() - Date.parse(response.headers.get("date"));
  clockError = Math.abs(error) > 3000 ? error : 0; // The header is only good to a second or two.
}

async function post(query, variables, token) {
  let result;
  try {
    const response = await fetch(ENDPOINT, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      body: JSON.stringify({ query, variables }),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    noteServerTime(response);
    result = await response.json();
  } catch {
    throw unreachable();
  }
  if (result.errors) throw new ApiError(result.errors[0]);
  if (!result.data) throw unreachable(); // A proxy answered.
  return result.data;
}

/** The data, or an `ApiError`. While the outcome is unknown, the very same request is sent again. */
export async function ask(query, variables = {}, token = session()?.token) {
  const request = Symbol();
  try {
    for (let failures = 0; ; failures++) {
      try {
        return await post(query, variables, token);
      } catch (error) {
        if (error.code === "UNAUTHENTICATED" && token === session()?.token) loseSession();
        if (!error.isPassing || failures === MOST_FAILURES) throw error;
        reportTrouble(request, true);
        await backOff(failures, error);
      }
    }
  } finally {
    reportTrouble(request, false);
  }
}

/** A mutation. Its `commandId` makes it count once, however often it is sent. */
export async function command(name, inputType, input, selection) {
  const query = `mutation($input: ${inputType}!) { ${name}(input: $input) { ${selection} } }`;
  return (await ask(query, { input: { ...input, commandId: randomHex(16) } }))[name];
}

export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

/** Every node of a list. `page(after)` fetches one page. */
export async function everyNode(page) {
  const nodes = [];
  for (let after = null; ;) {
    const { nodes: more, pageInfo } = await page(after);
    nodes.push(...more);
    if (!pageInfo.hasNextPage) return nodes;
    after = pageInfo.endCursor;
  }
}
