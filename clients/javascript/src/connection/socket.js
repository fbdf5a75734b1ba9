import { WebSocket } from "#web-socket";
import { createClient } from "graphql-ws/client";

import { ApiError } from "../errors.js";
import { unreachable } from "./http.js";
import { Bell, pause } from "./waiting.js";

/** How long a socket outlasts its last stream, in case another one follows. */
const LINGER_MS = 1000;
const PATIENCE_MS = 3000;

/** The error that a close frame stands for. Its reason starts with the error's code. */
function errorOf(ending) {
  if (Array.isArray(ending)) return new ApiError(ending[0]);
  const code = /^(BAD_INPUT|TOO_LARGE|RATE_LIMITED)\b/.exec(ending?.reason)?.[0];
  return code
    ? new ApiError({ message: ending.reason, extensions: { code } })
    : unreachable(ending);
}

/** One WebSocket, which carries the streams and commands of one token. It never reconnects. */
export class Socket {
  isOpen = false;
  #client;
  #onClose;
  #isClosed = false;
  /** The running streams and commands, as `{ end, onOpen }`. */
  #operations = new Set();
  #silence;
  #idleness;

  constructor(url, { token, heartbeatSeconds, onClose }) {
    this.#onClose = onClose;
    // A phone that changes networks leaves a socket that looks open, and says nothing for ever.
    const expectAnswer = () => {
      clearTimeout(this.#silence);
      this.#silence = setTimeout(this.close, heartbeatSeconds * 1000);
    };
    this.#client = createClient({
      url: url.replace(/^http/, "ws"),
      webSocketImpl: WebSocket,
      connectionParams: token ? { authorization: `Bearer ${token}` } : {},
      lazy: false,
      onNonLazyError: this.close,
      retryAttempts: 0, // It would resume with the variables that it was first given.
      keepAlive: heartbeatSeconds * 1000,
      on: {
        connecting: expectAnswer,
        connected: () => {
          this.isOpen = true;
          for (const { onOpen } of this.#operations) onOpen?.();
        },
        ping: (isReceived) => isReceived || expectAnswer(),
        message: () => clearTimeout(this.#silence),
        closed: this.close,
      },
    });
    globalThis.addEventListener?.("offline", this.close);
  }

  /** Fails every operation on the socket. `cause` may be a close frame. */
  close = (cause) => {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.isOpen = false;
    globalThis.removeEventListener?.("offline", this.close);
    clearTimeout(this.#silence);
    clearTimeout(this.#idleness);
    this.#onClose();
    for (const { end } of this.#operations) end(errorOf(cause));
    this.#client.dispose().catch(() => {});
    this.#client.terminate();
  };

  /** A subscription's results. They end if the stream completes or `signal` aborts. */
  async *listen(payload, { signal, onOpen }) {
    const results = [];
    const bell = new Bell();
    let ending = null;
    const end = (error) => {
      ending ??= { error };
      bell.ring();
    };
    const leave = this.#join({ end, onOpen });
    const unsubscribe = this.#client.subscribe(payload, {
      next({ data, errors }) {
        if (errors) end(errorOf(errors));
        else if (!ending) results.push(data);
        bell.ring();
      },
      error: (error) => end(errorOf(error)),
      complete: () => end(null),
    });
    // The reader may be busy or gone, so the server is told without waiting for it.
    const stop = () => {
      end(null);
      unsubscribe();
      leave();
    };
    signal.addEventListener("abort", stop);
    try {
      if (this.isOpen) onOpen();
      while (!signal.aborted && (results.length > 0 || !ending)) {
        if (results.length > 0) yield results.shift();
        else await bell.wait();
      }
      if (ending?.error && !signal.aborted) throw ending.error;
    } finally {
      signal.removeEventListener("abort", stop);
      stop();
    }
  }

  /** A command's answer, or null if the socket broke or was slow. Throws the server's refusal. */
  async ask(payload, signal) {
    let answer = null;
    const waiting = new AbortController();
    const end = () => waiting.abort();
    const take = (given) => {
      answer = given;
      end();
    };
    const leave = this.#join({ end });
    signal.addEventListener("abort", end);
    this.#client.subscribe(payload, {
      next: take,
      error: (errors) => take(Array.isArray(errors) ? { errors } : null),
      complete: end,
    });
    await pause(PATIENCE_MS, waiting.signal);
    signal.removeEventListener("abort", end);
    leave();
    if (answer?.errors) throw errorOf(answer.errors);
    return answer;
  }

  /** Counts an operation as running, until the function that it gives is called. */
  #join(operation) {
    clearTimeout(this.#idleness);
    this.#operations.add(operation);
    return () => {
      const wasLast = this.#operations.delete(operation) && this.#operations.size === 0;
      if (wasLast && !this.#isClosed) this.#idleness = setTimeout(this.close, LINGER_MS);
    };
  }
}
