import { COMMANDS } from "../generated/selections.js";
import { Keyring } from "./account/keyring.js";
import { myMatches } from "./account/my-matches.js";
import { OwnSecrets } from "./account/own-secrets.js";
import { ServerKeys } from "./account/server-keys.js";
import { CREDENTIALS, GivenToken, StoredSession } from "./account/session.js";
import { Connection } from "./connection/connection.js";
import { Queue } from "./connection/waiting.js";
import { ApiError, hasCode } from "./errors.js";
import { randomHex } from "./hashes.js";
import { RECEIPT, SUMMARY } from "./live/documents.js";
import { Keepsakes } from "./live/keepsakes.js";
import { LiveMatch } from "./live/live-match.js";
import { Seek } from "./live/seek.js";
import { EVERY_NOTICE, OWN_NOTICES, followNotices } from "./notices.js";
import { verifyRecord } from "./record/verifying.js";
import { Secret } from "./signing/secret.js";
import { BrowserStore } from "./stores/browser-store.js";
import { MemoryStore } from "./stores/memory-store.js";
import { Shelf } from "./stores/shelf.js";

const RESCUE_CODE_LENGTH = 20;

/** The browser's store for one server, so that no server gets another's token. */
function defaultStore(url) {
  if (!globalThis.indexedDB) return new MemoryStore();
  const { origin } = new URL(url);
  return new BrowserStore(
    origin === globalThis.location?.origin ? undefined : `fairtable ${origin}`,
  );
}

export class Client {
  #connection;
  #shelf;
  #stored;
  #session;
  #serverKeys;
  #secretsQueue = new Queue();

  constructor(url, { store, token, onSessionLost, ...options } = {}) {
    this.#connection = new Connection(url, options);
    this.#shelf = new Shelf(store ?? defaultStore(url));
    this.#stored = new StoredSession(this.#connection, this.#shelf, onSessionLost);
    this.#session = token ? new GivenToken(this.#connection, token) : this.#stored;
    this.#serverKeys = new ServerKeys(this.#connection, this.#shelf.under("keys"));
  }

  // Signing in

  me() {
    return this.#session.player();
  }

  signInAsGuest(name) {
    return this.#signIn(this.#stored.signInAsGuest(name));
  }

  signInWithToken(token) {
    return this.#signIn(this.#stored.signInWithToken(token.trim()));
  }

  /** Takes a guest's own secret, or the operator's rescue code. */
  async recover(code) {
    const symbols = String(code).replace(/[\s\p{Pd}]/gu, "").toUpperCase();
    const { player, secret } = await this.#signIn(
      symbols.length === RESCUE_CODE_LENGTH
        ? this.#stored.rescue(symbols)
        : this.#stored.recover(new Secret(code)),
    );
    await (await this.#secrets()).adopt(secret);
    return player;
  }

  async linkAccount(oidcToken) {
    const query = `mutation($oidcToken: String!, $secret: String) {
      linkAccount(oidcToken: $oidcToken, secret: $secret) { id } }`;
    await this.request(query, { oidcToken, secret: await (await this.#secrets()).proof() });
  }

  async signOut({ everywhere = false, forgetSecrets = false } = {}) {
    const player = forgetSecrets && (await this.me());
    this.#connection.partFromPlayer();
    try {
      await this.request("mutation($everywhere: Boolean!) { signOut(everywhere: $everywhere) }", {
        everywhere,
      });
    } catch (error) {
      // A token that no longer counts, or that the server can't end yet, is only forgotten.
      if (everywhere || !hasCode(error, "UNAUTHENTICATED", "FORBIDDEN")) throw error;
    }
    await this.#session.forget();
    if (player) await new Keyring(this.#shelfOf(player), this.#secretsQueue).forget();
  }

  async deleteMe() {
    const own = await this.#ownShelf();
    const secret = await (await this.#secrets()).proof();
    this.#connection.partFromPlayer();
    await this.request("mutation($secret: String) { deleteMe(secret: $secret) { erasedAt } }", {
      secret,
    });
    await own.clear();
    await this.#session.forget();
  }

  // The player's secret

  async secret() {
    return (await this.#secrets()).show();
  }

  async secretSignsIn() {
    return (await this.#secrets()).signsIn();
  }

  async replaceSecret() {
    return (await this.#secrets()).replace();
  }

  async exportSecrets() {
    return (await this.#secrets()).showAll();
  }

  async importSecret(code) {
    await (await this.#secrets()).add(new Secret(code));
  }

  // Matches

  async createMatch({ signed = true, awaitEntropy = !signed, ...input }, options) {
    const { match } = await this.command("createMatch", { ...input, signed, awaitEntropy });
    return this.#openSeated(match.matchId, signed, options);
  }

  /** Joins a match, after reading its seed commitment, without which entropy protects nobody. */
  async joinMatch({ signs = true, ...input }, options) {
    const fields = "{ matchId signed seedCommitment }";
    const { seen } = await (input.inviteCode
      ? this.request(`query($code: String!) { seen: invitation(code: $code) ${fields} }`, {
          code: input.inviteCode,
        })
      : this.request(`query($id: ID!) { seen: match(id: $id) ${fields} }`, { id: input.matchId }));
    const keepsakes = await this.#keepsakes(seen.matchId);
    await keepsakes.keepCommitment(seen.seedCommitment);
    const entropy = seen.signed ? null : (input.entropy?.trim() ?? randomHex(32));
    await this.command("joinMatch", { ...input, matchId: seen.matchId, signs, entropy });
    if (entropy) await keepsakes.keepEntropy(entropy);
    return this.#openSeated(seen.matchId, seen.signed && signs, options);
  }

  async rematch(matchId, { signs = true, ...options } = {}) {
    const query = `mutation($input: MatchInput!, $signs: Boolean!) {
      rematch(input: $input, signs: $signs) { entry { ${RECEIPT} } match { matchId } } }`;
    const { rematch } = await this.request(query, {
      input: { matchId, commandId: randomHex(16) },
      signs,
    });
    await this.#keepReceipt(rematch);
    const signedBefore = await (await this.#keepsakes(matchId)).signs();
    return this.#openSeated(rematch.match.matchId, signs && signedBefore, options);
  }

  async openMatch(matchId, { signal, ...options } = {}) {
    const player = await this.me();
    const own = this.#shelfOf(player);
    const parts = {
      client: this,
      matchId,
      playerId: player?.id,
      keepsakes: new Keepsakes(own.under("matches", matchId)),
      keyring: new Keyring(own, this.#secretsQueue),
      serverKeys: this.#serverKeys,
      life: this.#connection.own.begin(signal),
      own: this.#connection.own,
    };
    return LiveMatch.open(parts, options);
  }

  async acceptOtherDevice(matchId) {
    await (await this.#keepsakes(matchId)).acceptOtherDevice();
  }

  async seekMatch({ signed = true, ...input }, options = {}) {
    const { id } = await this.command("seekMatch", { ...input, signed }, "id");
    return new Seek(
      this,
      id,
      { ...input, signed },
      (matchId) => this.#openSeated(matchId, signed, options),
      options.signal,
    );
  }

  myMatches({ select = "", ...filter } = {}) {
    return myMatches(this, filter, `${SUMMARY} ${select}`);
  }

  async invitations() {
    const awaiting = await myMatches(this, { awaitingMe: true, invitations: true }, SUMMARY);
    return awaiting.filter(({ status, mySeat }) => status === "WAITING" && mySeat === null);
  }

  async declineSeat(matchId) {
    return (await this.command("declineSeat", { matchId })).entry;
  }

  async *myTurns({ select = "", signal } = {}) {
    const query = `subscription { myTurns(invitations: true) { nodes { ${SUMMARY} ${select} } } }`;
    for await (const { myTurns } of this.subscribe(query, {}, { signal })) yield myTurns.nodes;
  }

  myNotices({ after, signal } = {}) {
    return followNotices(this, OWN_NOTICES, { after, signal });
  }

  // A service

  async signInPlayer(externalId, name = null) {
    const query = `mutation($externalId: String!, $name: String) {
      signInPlayer(externalId: $externalId, name: $name) { ${CREDENTIALS} } }`;
    return (await this.request(query, { externalId, name })).signInPlayer;
  }

  async arrangeMatch({ signed = true, ...input }) {
    return (await this.command("arrangeMatch", { ...input, signed }, `match { ${SUMMARY} }`)).match;
  }

  notices(options = {}) {
    return followNotices(this, EVERY_NOTICE, options);
  }

  // Checking

  async receipts(matchId) {
    return (await this.#keepsakes(matchId)).receipts();
  }

  async verifyMatch(matchId, { seatKeys } = {}) {
    const receipts = (await this.receipts(matchId)).map(({ receipt }) => receipt);
    const { match } = await this.request("query($id: ID!) { match(id: $id) { record } }", {
      id: matchId,
    });
    return verifyRecord(match.record, {
      keys: await this.#serverKeys.all(),
      receipts,
      seatKeys,
      matchId,
    });
  }

  // All else

  request(query, variables, options) {
    return this.#connection.request(this.#session, query, variables, options);
  }

  subscribe(query, variables, options) {
    return this.#connection.subscribe(this.#session, query, variables, options);
  }

  async command(name, input, selection = "") {
    if (!Object.hasOwn(COMMANDS, name))
      throw new TypeError(`No mutation named "${name}" takes an input.`);
    const [inputType, resultType] = COMMANDS[name];
    const isEntry = resultType === "MatchUpdate";
    const always = isEntry ? `entry { ${RECEIPT} } match { matchId }` : "__typename";
    const query = `mutation($input: ${inputType}!) { ${name}(input: $input) { ${always} ${selection} } }`;
    const data = await this.request(query, {
      input: { ...input, commandId: input.commandId ?? randomHex(16) },
    });
    if (isEntry) await this.#keepReceipt(data[name]);
    return data[name];
  }

  now() {
    return this.#connection.now();
  }

  close() {
    this.#stored.close();
    this.#connection.close();
  }

  async #signIn(signingIn) {
    const wasStored = this.#session === this.#stored;
    const [before, result] = await Promise.all([this.#stored.player(), signingIn]);
    this.#session = this.#stored;
    if (!wasStored || before?.id !== (await this.me())?.id) this.#connection.partFromPlayer();
    return result;
  }

  async #openSeated(matchId, signs, options) {
    await (await this.#keepsakes(matchId)).noteWhetherSheSigns(signs);
    return this.openMatch(matchId, options);
  }

  async #keepReceipt({ entry, match }) {
    await (await this.#keepsakes(match.matchId)).keepReceipt(entry);
  }

  async #keepsakes(matchId) {
    return new Keepsakes(this.#shelfOf(await this.me()).under("matches", matchId));
  }

  async #secrets() {
    const keyring = new Keyring(await this.#ownShelf(), this.#secretsQueue);
    return new OwnSecrets(this, keyring, await this.#session.isGuest());
  }

  /** The player's part of the store. Nothing is kept for a watcher who isn't signed in. */
  #shelfOf(player) {
    return player ? this.#shelf.under("players", player.id) : new Shelf(new MemoryStore());
  }

  async #ownShelf() {
    const player = await this.me();
    if (player) return this.#shelfOf(player);
    const extensions = { code: "UNAUTHENTICATED", reason: "NOT_SIGNED_IN" };
    throw new ApiError({ message: "Sign in first.", extensions });
  }
}
