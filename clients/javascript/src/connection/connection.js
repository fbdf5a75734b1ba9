// Requests and subscriptions that outlive cut connections, restarts and expired tokens.

import { FairtableError, hasCode } from "../errors.js";
import { fetchJson } from "./http.js";
import { listen } from "./socket.js";
import { Running, pause, retryDelay } from "./waiting.js";

const TRIES_AFTER_A_FAULT = 2;

const isPassing = (error, failures) =>
  hasCode(error, "UNAVAILABLE", "RATE_LIMITED") ||
  error.reason === "REQUEST_TOO_SLOW" ||
  (error.reason === "INTERNAL" && failures < TRIES_AFTER_A_FAULT);

/** Credentials that can't be mended once they are refused. */
export const fixedToken = (token) => ({ token: async () => token, mend: async () => false });

export class Connection {
  running = new Running();
  #url;
  #options;
  #troubled = new Set();
  #clockError = 0;

  constructor(url, { retrySeconds = 90, heartbeatSeconds = 15, onConnectionChange }) {
    if (!/^https?:\/\/./.test(url))
      throw new TypeError(`Expected an http or https address, not "${url}".`);
    this.#url = new URL(url).href.replace(/\/+(graphql\/?)?$/, "");
    this.#options = { retrySeconds, heartbeatSeconds, onConnectionChange };
  }

  now() {
    return Date.now() - this.#clockError;
  }

  /** `credentials` has `token()`, and `mend(token, error)`, which says whether to try again. */
  async request(credentials, query, variables = {}, { signal } = {}) {
    const body = JSON.stringify({ query, variables });
    return (await this.#persist("/graphql", credentials, body, signal)).data;
  }

  async publicKeys() {
    return (await this.#persist("/.well-known/jwks.json", fixedToken(null))).keys;
  }

  /** `variables` may be a function, which is asked again at each reconnection. */
  async *subscribe(credentials, query, variables = {}, { signal: outer } = {}) {
    const { signal, end } = this.running.begin(outer);
    const { heartbeatSeconds } = this.#options;
    const onOpen = () => this.#report(signal, false);
    try {
      for (let failures = 0; !signal.aborted; failures++) {
        let token;
        try {
          const given = typeof variables === "function" ? await variables() : variables;
          token = await credentials.token();
          if (signal.aborted) return;
          const options = { token, signal, heartbeatSeconds, onOpen };
          for await (const data of listen(
            `${this.#url}/graphql`,
            { query, variables: given },
            options,
          )) {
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

  async #persist(path, credentials, body, outer) {
    const { signal, end } = this.running.begin(outer);
    const deadline = Date.now() + this.#options.retrySeconds * 1000;
    let mendings = 0;
    try {
      for (let failures = 0; !signal.aborted; failures++) {
        const token = await credentials.token();
        try {
          const { json, date } = await fetchJson(this.#url + path, { token, body, signal });
          // The header is only good to a second or two.
          this.#clockError = Math.abs(Date.now() - date) > 3000 ? Date.now() - date : 0;
          return json;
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
      throw new FairtableError("The request was aborted, or its client was closed.");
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
