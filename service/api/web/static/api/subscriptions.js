// Subscriptions over `graphql-transport-ws`, which outlive their sockets.

import { ApiError, ENDPOINT, backOff, reportTrouble, unreachable } from "./connection.js";
import { loseSession, session } from "./session.js";

const HEARTBEAT_MS = 15_000;

/** Follows the stream over one socket. It resolves if the stream completes or is aborted. */
function listen({ query, variables, onData, signal }, token, onOpen) {
  const socket = new WebSocket(ENDPOINT.href.replace(/^http/, "ws"), "graphql-transport-ws");
  const send = (message) => socket.send(JSON.stringify(message));
  const over = new AbortController();
  let heartbeat;
  let isSilent = false;
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", resolve, { signal: over.signal });
    addEventListener("offline", () => reject(unreachable()), { signal: over.signal });
    // A phone that changes networks leaves a socket that looks open, and says nothing for ever.
    heartbeat = setInterval(() => {
      if (isSilent) reject(unreachable());
      else if (socket.readyState === WebSocket.OPEN) send({ type: "ping" });
      isSilent = true;
    }, HEARTBEAT_MS);
    socket.onopen = () =>
      send({ type: "connection_init", payload: { authorization: `Bearer ${token}` } });
    socket.onclose = () => reject(unreachable());
    socket.onmessage = ({ data }) => {
      const { type, payload } = JSON.parse(data);
      isSilent = false;
      if (type === "connection_ack") {
        send({ type: "subscribe", id: "1", payload: { query, variables: variables?.() } });
        onOpen();
      } else if (type === "ping") send({ type: "pong" });
      else if (type === "complete") resolve();
      else if (type === "error") reject(new ApiError(payload[0]));
      else if (type === "next" && payload.errors) reject(new ApiError(payload.errors[0]));
      else if (type === "next") onData(payload.data);
    };
  }).finally(() => {
    over.abort();
    clearInterval(heartbeat);
    socket.onmessage = null;
    // Closing a socket that is still connecting logs a warning.
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
  });
}

/** Runs until the stream ends or `signal` aborts. `variables()` is asked at each reconnection. */
export async function subscribe(subscription) {
  let failures = 0;
  const onOpen = () => reportTrouble(subscription, false);
  const onData = (data) => {
    failures = 0;
    subscription.onData(data);
  };
  while (!subscription.signal.aborted) {
    const token = session()?.token;
    try {
      await listen({ ...subscription, onData }, token, onOpen);
      break;
    } catch (error) {
      const isRefused = error.code === "UNAUTHENTICATED";
      if (isRefused && token !== session()?.token) continue; // It was renewed meanwhile.
      if (isRefused) loseSession();
      reportTrouble(subscription, error.isPassing === true);
      if (!error.isPassing) throw error;
      await backOff(failures++, error);
    }
  }
  reportTrouble(subscription, false);
}
