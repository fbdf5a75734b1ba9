// Who is signed in. The session is read from the store each time, so that all tabs share one token.

import { fixedToken } from "../connection/connection.js";
import { ApiError, hasCode } from "../errors.js";
import { hashOf } from "../hashes.js";
import { Secret } from "../signing/secret.js";

export const CREDENTIALS = "token expiresAt player { id name }";
const RENEW = `mutation { renewToken { ${CREDENTIALS} } }`;
const RECOVER = `mutation($secret: String!) { recover(secret: $secret) { ${CREDENTIALS} } }`;
const CREATE = `mutation($given: String!, $secret: String!) {
  signedIn: createGuest(name: $given, recoverySecret: $secret) { ${CREDENTIALS} } }`;
const RESCUE = `mutation($given: String!, $secret: String!) {
  signedIn: rescue(code: $given, secret: $secret) { ${CREDENTIALS} } }`;
export const SET_SECRET = `mutation($secret: String!, $current: String) {
  setRecoverySecret(secret: $secret, current: $current) { id } }`;
const DAY_MS = 86_400_000;
const RETRY_MS = 60_000;

export class StoredSession {
  #connection;
  #shelf;
  #onLost;
  #renewing = null;
  #securing = null;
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
    if (!session.secured) await (this.#securing ??= this.#secure(session));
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
    const mayRecover = session.renewAt && error.reason !== "SIGNED_OUT";
    const credentials = mayRecover && (await this.#recovered(session.player));
    if ((await this.#shelf.get("session"))?.token !== refusedToken) return true;
    if (credentials) return Boolean(await this.#keep(credentials));
    await this.forget();
    this.#onLost?.();
    return false;
  }

  async signInAsGuest(name) {
    return (await this.#begin(CREATE, name, "secret")).player;
  }

  /** Gives the player and her new secret, which is stored as her next one. */
  rescue(code) {
    return this.#begin(RESCUE, code, "next");
  }

  async recover(secret) {
    return { player: await this.#keep(await this.#credentialsFor(secret)), secret };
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
    try {
      const { renewToken } = await this.#ask(session.token, RENEW);
      const latest = await this.#shelf.get("session");
      if (latest?.token === session.token) await this.#keep(renewToken, Boolean(latest.secured));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      await this.#amend(session, { renewAt: Date.now() + RETRY_MS });
    }
  }

  /** Registers the secret of a guest who was created without one, unless she has another. */
  async #secure(session) {
    try {
      const fresh = { secret: Secret.generate().reveal() };
      const { secret } = await this.#shelfOf(session.player).keep("secret", fresh);
      await this.#ask(session.token, SET_SECRET, { secret: new Secret(secret).recoverySecret() });
    } catch (error) {
      if (error.reason !== "SECRET_NEEDED") return; // She can play, and the next visit tries again.
    }
    await this.#amend(session, { secured: true });
  }

  /** Signs in by a mutation that sets a new secret, which is stored first and used in a retry. */
  async #begin(query, given, keepAs) {
    const attempt = hashOf(given);
    let newcomer = await this.#shelf.get("newcomer");
    if (newcomer?.attempt !== attempt) {
      newcomer = { attempt, secret: Secret.generate().reveal() };
      await this.#shelf.set("newcomer", newcomer);
    }
    const secret = new Secret(newcomer.secret);
    const { signedIn } = await this.#ask(null, query, { given, secret: secret.recoverySecret() });
    await this.#shelfOf(signedIn.player).set(keepAs, { secret: secret.reveal() });
    await this.#keep(signedIn);
    await this.#shelf.delete("newcomer");
    return { player: signedIn.player, secret };
  }

  /** New credentials for the same guest, if a secret on this device gives them. */
  async #recovered(player) {
    for (const name of ["secret", "next"]) {
      const kept = await this.#shelfOf(player).get(name);
      if (!kept) continue;
      const credentials = await this.#credentialsFor(new Secret(kept.secret)).catch(unlessRefused);
      if (credentials?.player.id === player.id) return credentials;
    }
    return null;
  }

  async #credentialsFor(secret) {
    return (await this.#ask(null, RECOVER, { secret: secret.recoverySecret() })).recover;
  }

  #shelfOf(player) {
    return this.#shelf.under("players", player.id);
  }

  /** Changes the stored session, unless another has taken its place. */
  async #amend({ token }, changes) {
    const latest = await this.#shelf.get("session");
    if (latest?.token === token) await this.#save({ ...latest, ...changes });
  }

  async #keep({ token, expiresAt, player }, secured = true) {
    const lifetime = Date.parse(expiresAt) - this.#connection.now();
    const renewAt = Date.now() + Math.round(Math.max(250, Math.min(lifetime / 3, DAY_MS)));
    await this.#save({ token, player, renewAt, secured });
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

/** A ban is passed on, since the session counts again after it. */
function unlessRefused(error) {
  if (error.reason === "BANNED" || !hasCode(error, "NOT_FOUND", "FORBIDDEN")) throw error;
}

const playerOf = async (connection, credentials) =>
  (await connection.request(credentials, "{ me { id name } }")).me;
