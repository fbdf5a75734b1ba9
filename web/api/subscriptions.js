import { client } from "./client.js";

/** Runs until the stream ends or `signal` aborts. `variables()` is asked at each reconnection. */
export async function subscribe({ query, variables, onData, signal }) {
  for await (const data of client.subscribe(query, variables, { signal })) await onData(data);
}
