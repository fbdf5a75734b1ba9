import { Queue } from "../connection/waiting.js";
import { Alarm, ApiError, FairtableError, SecretError, hasCode } from "../errors.js";
import { randomHex } from "../hashes.js";
import { PLAY, PRESENCE, RESIGN } from "./documents.js";
import { Feed } from "./feed.js";
import { Opening } from "./opening.js";
import { Signer } from "./signer.js";
import { Witness } from "./witness.js";

/** The refusals after which a command may have counted all the same. */
const isUnanswered = (error) =>
  !(error instanceof ApiError) || hasCode(error, "UNAVAILABLE", "INTERNAL", "RATE_LIMITED");

export class LiveMatch {
  #client;
  #witness;
  #feed;
  #signer;
  #keepsakes;
  #own;
  #playing = new Queue();
  #refusals = 0;

  /** Only the client calls it. `parts.life` ends when the client closes or `signal` aborts. */
  static async open(parts, { select, despiteAlarm }) {
    const { matchId, keepsakes, serverKeys, keyring } = parts;
    const match = new LiveMatch();
    match.id = matchId;
    match.#client = parts.client;
    match.#keepsakes = keepsakes;
    match.#own = parts.own;
    const witness = (match.#witness = new Witness(matchId, keepsakes, serverKeys));
    const feed = (match.#feed = new Feed({ ...parts, witness }));
    const signer = (match.#signer = new Signer({ ...parts, witness }));
    try {
      await witness.recall({ despiteAlarm });
      await feed.open(select);
      await new Opening({
        feed,
        witness,
        signer,
        keepsakes,
        send: match.#send.bind(match),
      }).begin();
      if (!witness.alarm) await match.#sendAgain(await match.#unanswered());
    } catch (error) {
      feed.stop(error);
      throw error;
    }
    // If this fails, a replaced secret is only kept for longer than it is needed.
    match
      .finished()
      .then(() => keyring.prune((id) => id === matchId))
      .catch(() => {});
    return match;
  }

  get view() {
    return this.#feed.view;
  }

  get legalMoves() {
    return this.view.legalMoves;
  }

  get optionalMoves() {
    return this.view.optionalMoves;
  }

  get isOver() {
    return this.#feed.isOver;
  }

  get alarm() {
    return this.#witness.alarm;
  }

  async canSign() {
    const { logged } = this.#signer;
    return Boolean(logged) && !this.alarm && (logged.publicKey === null || this.#signer.hasKeys());
  }

  async *entries() {
    for await (const { entry } of this.updates()) yield entry;
  }

  async *updates() {
    const feed = this.#feed;
    for (let given = 0; ;) {
      if (given < feed.view.version) yield feed.updates[given++];
      else if (feed.failure) throw feed.failure;
      else if (feed.isStopped) return;
      else await feed.bell.wait();
    }
  }

  async *turns() {
    const feed = this.#feed;
    for (let offered = null; ;) {
      const since = this.#witness.outline.waitOf(this.#signer.seat)?.since ?? 0;
      if (feed.failure) throw feed.failure;
      if (feed.isStopped) return;
      // A decision comes again if a rival has changed its choices, or the move was refused.
      const decision = JSON.stringify([since, this.#refusals, this.legalMoves]);
      const isDue = 0 < since && since <= feed.view.version && this.legalMoves.length > 0;
      if (isDue && decision !== offered) {
        offered = decision;
        yield this.legalMoves;
      } else await feed.bell.wait();
    }
  }

  async *presence() {
    const feed = this.#feed;
    const stream = this.#client.subscribe(PRESENCE, { id: this.id }, { signal: feed.signal });
    for await (const { presence } of stream) yield presence;
    if (feed.failure) throw feed.failure;
  }

  until(test) {
    return this.#feed.until(test);
  }

  finished() {
    return this.until(() => this.isOver);
  }

  play(chosen, { text = null } = {}) {
    const offeredAt = this.#feed.offeredAt.get(chosen) ?? this.view.version;
    const playing = this.#playing.run(async () => {
      const move = typeof chosen === "string" ? chosen : chosen.notation;
      const isOptional = this.view.optionalMoves.some(({ notation }) => notation === move);
      const earlier = !isOptional && (await this.#unanswered());
      if (!earlier || earlier.move === move) return this.#play(move, text, offeredAt);
      await this.#sendAgain(earlier);
      const message = "Another move was signed for this decision, and was sent instead.";
      throw new ApiError({ message, extensions: { code: "STALE_VERSION" } });
    });
    return playing.catch((error) => {
      this.#refusals++;
      this.#feed.bell.ring();
      throw error;
    });
  }

  /** The move that is signed for this decision. Given a second one, the server could pick either. */
  async #unanswered() {
    const wait = this.#witness.outline.waitOf(this.#signer.seat);
    const kept = wait && (await this.#keepsakes.unanswered());
    return kept && kept.seenVersion >= wait.since ? kept : null;
  }

  async #sendAgain(earlier) {
    if (!earlier) return;
    await this.#play(earlier.move, earlier.text, earlier.seenVersion).catch((error) => {
      if (isUnanswered(error) && !(error instanceof SecretError)) throw error;
    });
  }

  async #play(move, text, offeredAt) {
    this.#requireSamePlayer();
    const { version, legalMoves, optionalMoves, openMovePrompt } = this.view;
    const { outline } = this.#witness;
    const isOptional = optionalMoves.some(({ notation }) => notation === move);
    const since = () =>
      isOptional ? outline.awaitedVersion : (outline.waitOf(this.#signer.seat)?.since ?? null);
    // A move that was offered for an earlier decision is sent as such, and the server refuses it.
    const seenVersion = since() > offeredAt ? offeredAt : version;
    const offered = legalMoves.find(({ notation }) => notation === move);
    const isLegal = Boolean(offered) && offered.textUse !== (text === null ? "REQUIRED" : "NONE");
    const send = async (isKnown) => {
      const proof = await this.#feed.queue.run(() => {
        if (this.#feed.failure instanceof Alarm) throw this.#feed.failure;
        // A move that may be refused goes without a proof, which would give the player's share away.
        const isDue = isKnown && since() !== null && since() <= seenVersion;
        const action = isOptional ? "optionalMove" : "play";
        return isDue && this.#signer.logged ? this.#signer.prove(action, move) : null;
      });
      const given = { move, text, seenVersion };
      if (!proof || isOptional) return this.#sendSigned(PLAY, given, proof);
      await this.#keepsakes.keepUnanswered(given);
      const entry = await this.#sendSigned(PLAY, given, proof).catch(async (error) => {
        if (!isUnanswered(error)) await this.#keepsakes.noteAnswer();
        throw error;
      });
      await this.#keepsakes.noteAnswer();
      return entry;
    };
    const sentAt = new Date(this.#client.now()).toISOString();
    const sending = send(isLegal || isOptional).catch((error) => {
      // The server asks for a proof only once it has found an open move legal.
      if (error.reason !== "PROOF_MISSING" || !openMovePrompt || offered) throw error;
      return send(true);
    });
    const entry = await sending.catch(async (error) => {
      if (error.reason === "LATE_MOVE") await this.#keepsakes.keepLateMove({ seenVersion, sentAt });
      throw error;
    });
    if ((offered || isOptional || openMovePrompt) && entry.move?.notation !== move) {
      await this.#witness
        .raise("SEAT_CHANGED", entry.version, "The server logged another move than you sent.")
        .finally(() => this.#feed.stop(this.alarm));
    }
    return entry;
  }

  /**
   * Resigns. The resignation is signed, unless there was an alarm or this device lacks the secret.
   */
  async resign() {
    const proof = await this.#feed.queue.run(async () => {
      if (this.view.status !== "PLAYING" || !this.#signer.logged) return null;
      return this.#signer.prove("resign").catch((error) => {
        if (error instanceof Alarm || error instanceof SecretError) return null;
        throw error;
      });
    });
    return this.#sendSigned(RESIGN, {}, proof);
  }

  lateMoves() {
    return this.#keepsakes.lateMoves();
  }

  addBot(input = {}) {
    return this.#send("addBot", input);
  }

  startEarly() {
    return this.#send("startMatch", {});
  }

  invite(playerId, input = {}) {
    return this.#send("invitePlayer", { ...input, playerId });
  }

  /** Leaves before the start, and stops following, since the player may no longer watch. */
  async leave() {
    this.#requireSamePlayer();
    const { entry } = await this.#client.command("leaveMatch", { matchId: this.id });
    this.close();
    return entry;
  }

  /** Checks the record against the kept receipts, and against the seat's own key. */
  async verify() {
    const { seat, logged } = this.#signer;
    const isHers = logged?.publicKey && (await this.#signer.hasKeys());
    const seatKeys = isHers ? [{ seat, key: logged.publicKey }] : [];
    return this.#client.verifyMatch(this.id, { seatKeys });
  }

  close() {
    this.#feed.stop();
  }

  #requireSamePlayer() {
    if (this.#own.isStopped)
      throw new FairtableError("This match's client was closed, or has changed player.");
  }

  async #send(name, input) {
    this.#requireSamePlayer();
    const { entry } = await this.#client.command(name, { ...input, matchId: this.id });
    return this.#feed.reach(entry);
  }

  async #sendSigned(document, given, proof) {
    this.#requireSamePlayer();
    const input = { ...given, matchId: this.id, commandId: randomHex(16) };
    try {
      const { entry } = (await this.#client.request(document, { input, proof })).update;
      return this.#feed.failure instanceof Alarm ? entry : await this.#feed.reach(entry);
    } catch (error) {
      // The app is about to show the match as it is now.
      const isBehind = hasCode(error, "STALE_VERSION", "NOT_YOUR_TURN", "WRONG_STATUS");
      if (isBehind && !this.#feed.isStopped) await this.#feed.catchUp();
      throw error;
    }
  }
}
