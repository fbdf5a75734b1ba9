import { WebSocket } from "#web-socket";
import { createClient } from "graphql-ws/client";

import { ApiError } from "../errors.js";
import { unreachable } from "./http.js";
import { Bell } from "./waiting.js";

/** The error that a close frame stands for. Its reason starts with the error's code. */
function errorOf(ending) {
  if (Array.isArray(ending)) return new ApiError(ending[0]);
  const code = /^(BAD_INPUT|TOO_LARGE|RATE_LIMITED)\b/.exec(ending?.reason)?.[0];
  return code
    ? new ApiError({ message: ending.reason, extensions: { code } })
    : unreachable(ending);
}

/** A subscription's results over one socket. It ends if the stream completes or `signal` aborts. */
export async function* listen(url, payload, { token, signal, heartbeatSeconds, onOpen }) {
  const results = [];
  const bell = new Bell();
  let ending = null;
  const end = (error) => {
    ending ??= { error };
    bell.ring();
  };
  // A phone that changes networks leaves a socket that looks open, and says nothing for ever.
  let silence;
  const expectAnswer = () => {
    clearTimeout(silence);
    silence = setTimeout(() => end(unreachable()), heartbeatSeconds * 1000);
  };
  const client = createClient({
    url: url.replace(/^http/, "ws"),
    webSocketImpl: WebSocket,
    connectionParams: token ? { authorization: `Bearer ${token}` } : {},
    retryAttempts: 0, // It would resume with the variables that it was first given.
    keepAlive: heartbeatSeconds * 1000,
    on: {
      connecting: expectAnswer,
      connected: onOpen,
      ping: (isReceived) => isReceived || expectAnswer(),
      message: () => clearTimeout(silence),
      closed: (event) => end(errorOf(event)),
    },
  });
  const unsubscribe = client.subscribe(payload, {
    next({ data, errors }) {
      if (errors) end(errorOf(errors));
      else if (!ending) results.push(data);
      bell.ring();
    },
    error: (error) => end(errorOf(error)),
    complete: () => end(null),
  });
  const stop = () => end(null);
  const drop = () => end(unreachable());
  signal.addEventListener("abort", stop);
  globalThis.addEventListener?.("offline", drop);
  try {
    while (!signal.aborted && (results.length > 0 || !ending)) {
      if (results.length > 0) yield results.shift();
      else await bell.wait();
    }
    if (ending?.error && !signal.aborted) throw ending.error;
  } finally {
    signal.removeEventListener("abort", stop);
    globalThis.removeEventListener?.("offline", drop);
    clearTimeout(silence);
    unsubscribe();
    client.dispose().catch(() => {});
    client.terminate();
  }
}
