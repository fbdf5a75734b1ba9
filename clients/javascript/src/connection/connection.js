// Requests and subscriptions that outlive cut connections, restarts and expired tokens.

import { FairtableError, hasCode } from "../errors.js";
import { fetchJson } from "./http.js";
import { Socket } from "./socket.js";
import { Running, pause, retryDelay } from "./waiting.js";

const TRIES_AFTER_A_FAULT = 2;
/** A frame that is too large for the server would end every stream on its socket. */
const LONGEST_ON_A_SOCKET = 8000;

const isPassing = (error, failures) =>
  hasCode(error, "UNAVAILABLE", "RATE_LIMITED") ||
  error.reason === "REQUEST_TOO_SLOW" ||
  (error.reason === "INTERNAL" && failures < TRIES_AFTER_A_FAULT);

/** Credentials that can't be mended once they are refused. */
export const fixedToken = (token) => ({ token: async () => token, mend: async () => false });

export class Connection {
  /** The streams, matches and commands of the player who is signed in. */
  own = new Running();
  #running = new Running();
  #url;
  #options;
  /** The socket of each token. There are two only while streams outlast a token's renewal. */
  #sockets = new Map();
  #troubled = new Set();
  #clockError = 0;

  constructor(url, { retrySeconds = 90, heartbeatSeconds = 15, onConnectionChange }) {
    if (!/^https?:\/\/./.test(url))
      throw new TypeError(`Expected an http or https address, not "${url}".`);
    this.#url = new URL(url).href.replace(/\/+(graphql\/?)?$/, "");
    this.#options = { retrySeconds, heartbeatSeconds, onConnectionChange };
  }

  /** Ends what belongs to the player, so that none of it goes on for the next one. */
  partFromPlayer() {
    this.own.stop();
    if (!this.#running.isStopped) this.own = new Running();
  }

  close() {
    this.#running.stop();
    this.own.stop();
  }

  now() {
    return Date.now() - this.#clockError;
  }

  /** `credentials` has `token()`, and `mend(token, error)`, which says whether to try again. */
  async request(credentials, query, variables = {}, { signal } = {}) {
    const body = JSON.stringify({ query, variables });
    const isCommand = Boolean(variables?.input?.commandId);
    const send = async (token, signal) => {
      const socket = isCommand && body.length < LONGEST_ON_A_SOCKET && this.#sockets.get(token);
      // The command's id makes it safe to repeat over HTTP if the socket gives no answer.
      const answer = socket?.isOpen && (await socket.ask(JSON.parse(body), signal));
      return answer || this.#fetch("/graphql", { token, body, signal });
    };
    const life = (isCommand ? this.own : this.#running).begin(signal);
    return (await this.#persist(credentials, send, life)).data;
  }

  async publicKeys() {
    const send = (_, signal) => this.#fetch("/.well-known/jwks.json", { signal });
    return (await this.#persist(fixedToken(null), send, this.#running.begin())).keys;
  }

  /** `variables` may be a function, which is asked again at each reconnection. */
  async *subscribe(credentials, query, variables = {}, { signal: outer } = {}) {
    const { signal, end } = this.own.begin(outer);
    const onOpen = () => this.#report(signal, false);
    try {
      for (let failures = 0; !signal.aborted; failures++) {
        let token;
        try {
          const given = typeof variables === "function" ? await variables() : variables;
          token = await credentials.token();
          if (signal.aborted) return;
          const payload = { query, variables: given };
          for await (const data of this.#socketOf(token).listen(payload, { signal, onOpen })) {
            failures = 0;
            yield data;
          }
          return;
        } catch (error) {
          if (signal.aborted) return;
          if (isPassing(error, failures)) this.#report(signal, true);
          else if (token === undefined || !(await isMended(credentials, token, error))) throw error;
          await pause(retryDelay(failures, error), signal);
        }
      }
    } finally {
      this.#report(signal, false);
      end();
    }
  }

  #socketOf(token) {
    if (!this.#sockets.has(token)) {
      const { signal, end } = this.own.begin();
      const onClose = () => {
        this.#sockets.delete(token);
        end();
      };
      const socket = new Socket(`${this.#url}/graphql`, { ...this.#options, token, onClose });
      signal.addEventListener("abort", socket.close);
      this.#sockets.set(token, socket);
    }
    return this.#sockets.get(token);
  }

  async #fetch(path, request) {
    request.signal.throwIfAborted();
    const { json, date } = await fetchJson(this.#url + path, request);
    // The header is only good to a second or two.
    this.#clockError = Math.abs(Date.now() - date) > 3000 ? Date.now() - date : 0;
    return json;
  }

  async #persist(credentials, send, { signal, end }) {
    const deadline = Date.now() + this.#options.retrySeconds * 1000;
    let mendings = 0;
    try {
      for (let failures = 0; !signal.aborted; failures++) {
        let token;
        try {
          token = await credentials.token();
          return await send(token, signal);
        } catch (error) {
          if (signal.aborted) break;
          if (isPassing(error, failures)) {
            const delay = retryDelay(failures, error);
            if (Date.now() + delay > deadline) throw error;
            this.#report(signal, true);
            await pause(delay, signal);
          } else if (mendings++ > 1 || !(await isMended(credentials, token, error))) throw error;
        }
      }
      throw new FairtableError("The request was aborted, or its client was closed or changed player.");
    } finally {
      this.#report(signal, false);
      end();
    }
  }

  #report(who, hasTrouble) {
    const wasConnected = this.#troubled.size === 0;
    if (hasTrouble) this.#troubled.add(who);
    else this.#troubled.delete(who);
    if (wasConnected !== (this.#troubled.size === 0))
      this.#options.onConnectionChange?.(!wasConnected);
  }
}

const isMended = async (credentials, token, error) =>
  hasCode(error, "UNAUTHENTICATED") && credentials.mend(token, error);
