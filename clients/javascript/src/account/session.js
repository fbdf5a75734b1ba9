// Who is signed in. The session is read from the store each time, so that all tabs share one token.

import { fixedToken } from "../connection/connection.js";
import { ApiError, hasCode } from "../errors.js";
import { Secret } from "../signing/secret.js";

export const CREDENTIALS = "token expiresAt player { id name }";
const RENEW = `mutation { renewToken { ${CREDENTIALS} } }`;
const DAY_MS = 86_400_000;
const RETRY_MS = 60_000;

export class StoredSession {
  #connection;
  #shelf;
  #onLost;
  #renewing = null;
  #timer;
  #isClosed = false;

  constructor(connection, shelf, onLost) {
    this.#connection = connection;
    this.#shelf = shelf;
    this.#onLost = onLost;
  }

  async player() {
    return (await this.#shelf.get("session"))?.player ?? null;
  }

  async isGuest() {
    return Boolean((await this.#shelf.get("session"))?.renewAt);
  }

  async token() {
    const session = await this.#shelf.get("session");
    if (!session?.renewAt) return session?.token ?? null;
    if (session.renewAt > Date.now()) {
      this.#wakeAt(session.renewAt);
      return session.token;
    }
    await (this.#renewing ??= this.#renew(session).finally(() => (this.#renewing = null)));
    return (await this.#shelf.get("session"))?.token ?? null;
  }

  /** Signs a guest whose token ran out in again with the secret, but not one who signed out. */
  async mend(refusedToken, error) {
    const session = await this.#shelf.get("session");
    if (!session) return false;
    if (session.token !== refusedToken) return true;
    const kept = await this.#shelf.under("players", session.player?.id).get("secret");
    if (kept?.recovers && error.reason !== "SIGNED_OUT") {
      try {
        await this.recover(new Secret(kept.secret));
        return true;
      } catch (failure) {
        if (!hasCode(failure, "UNAUTHENTICATED", "NOT_FOUND", "FORBIDDEN")) throw failure;
      }
    }
    await this.forget();
    this.#onLost?.();
    return false;
  }

  async signInAsGuest(name) {
    const query = `mutation($name: String!) { createGuest(name: $name) { ${CREDENTIALS} } }`;
    return this.#keep((await this.#ask(null, query, { name })).createGuest);
  }

  async recover(secret) {
    const query = `mutation($secret: String!) { recover(secret: $secret) { ${CREDENTIALS} } }`;
    return this.#keep((await this.#ask(null, query, { secret: secret.recoverySecret() })).recover);
  }

  /** Signs in with a token, and finds out by trying whether the server renews it. */
  async signInWithToken(token) {
    const player = await playerOf(this.#connection, fixedToken(token));
    try {
      return await this.#keep((await this.#ask(token, RENEW)).renewToken);
    } catch (error) {
      if (!hasCode(error, "FORBIDDEN")) throw error;
      await this.#shelf.set("session", { token, player, renewAt: null });
      return player;
    }
  }

  async forget() {
    clearTimeout(this.#timer);
    await this.#shelf.delete("session");
  }

  close() {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  async #renew(session) {
    const isCurrent = async () => (await this.#shelf.get("session"))?.token === session.token;
    try {
      const { renewToken } = await this.#ask(session.token, RENEW);
      if (await isCurrent()) await this.#keep(renewToken);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (await isCurrent()) await this.#save({ ...session, renewAt: Date.now() + RETRY_MS });
    }
  }

  async #keep({ token, expiresAt, player }) {
    const lifetime = Date.parse(expiresAt) - this.#connection.now();
    const renewAt = Date.now() + Math.round(Math.max(250, Math.min(lifetime / 3, DAY_MS)));
    await this.#save({ token, player, renewAt });
    return player;
  }

  async #save(session) {
    await this.#shelf.set("session", session);
    this.#wakeAt(session.renewAt);
  }

  /** Sets a timer to renew the token, since a client that only listens sends no request. */
  #wakeAt(time) {
    clearTimeout(this.#timer);
    if (this.#isClosed) return;
    // A failure here comes again with the next request, which has a caller to tell.
    const renew = () => this.token().catch(() => {});
    this.#timer = setTimeout(renew, Math.min(time - Date.now(), DAY_MS));
    this.#timer.unref?.();
  }

  #ask(token, query, variables) {
    return this.#connection.request(fixedToken(token), query, variables);
  }
}

/** For a token that the app gives, and renews if it can. */
export class GivenToken {
  #connection;
  #source;
  #known = null;

  constructor(connection, source) {
    this.#connection = connection;
    this.#source = source;
  }

  async token() {
    return typeof this.#source === "function" ? this.#source() : this.#source;
  }

  async mend(refusedToken) {
    return (await this.token()) !== refusedToken;
  }

  async player() {
    const token = await this.token();
    if (!token) return null;
    if (this.#known?.token !== token)
      this.#known = { token, player: await playerOf(this.#connection, this) };
    return this.#known.player;
  }

  async isGuest() {
    return false;
  }

  async forget() {
    this.#source = null;
  }

  close() {}
}

const playerOf = async (connection, credentials) =>
  (await connection.request(credentials, "{ me { id name } }")).me;
