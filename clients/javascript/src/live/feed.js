// Brings one match's entries, each once and in order, past the witness.

import { Bell, Queue, pause } from "../connection/waiting.js";
import { Alarm, FairtableError, hasCode } from "../errors.js";
import { documentsFor, effectsOf, viewAfter } from "./documents.js";

const FIRST_PAGE = 100;
/** A page is priced by its size, and after the opening little is ever missed. */
const LATER_PAGE = 20;
const PATIENCE_WITH_THE_SOCKET_MS = 1000;

export class Feed {
  /** `{ entry, match }`. The match is null for an entry that was caught up on in one go with later ones. */
  updates = [];
  view = null;
  /** Rings at each new view, and when the feed stops. */
  bell = new Bell();
  /** While a task runs here, no entry arrives. */
  queue = new Queue();
  failure = null;
  /** The version at which each legal move was offered. */
  offeredAt = new WeakMap();
  #parts;
  #documents;
  #life;

  constructor({ matchId, playerId, client, witness, life }) {
    this.#parts = { matchId, playerId, client, witness };
    this.#life = life;
    life.signal.addEventListener("abort", () => this.bell.ring());
  }

  get signal() {
    return this.#life.signal;
  }

  get isStopped() {
    return this.#life.signal.aborted;
  }

  get isOver() {
    return this.view.status === "FINISHED" || this.view.status === "ABANDONED";
  }

  async open(select) {
    const { matchId: id, client } = this.#parts;
    const query = "query($id: ID!) { match(id: $id) { edition { __typename } } }";
    const { match } = await this.#suspecting(() => client.request(query, { id }));
    this.#documents = documentsFor(match.edition.__typename, select);
    await this.catchUp();
    this.#follow().catch((error) => this.stop(error));
  }

  stop(failure = null) {
    if (!this.isStopped || failure instanceof Alarm) this.failure ??= failure;
    this.#life.end();
  }

  /** The first view that passes the test. */
  async until(test) {
    for (;;) {
      if (this.failure) throw this.failure;
      const { view } = this;
      if (test(view)) return view;
      if (this.isStopped)
        throw new FairtableError(this.isOver ? "The match is over." : "The match was closed.");
      await this.bell.wait();
    }
  }

  /** Takes the receipt that a command was answered with, and gives the entry once it is in view. */
  async reach(answer) {
    const { witness } = this.#parts;
    await this.#guarded(() => witness.takeReceipt(answer));
    const hasCome = () => this.view.version >= answer.version;
    if (!hasCome() && !this.isStopped) {
      const arrival = new AbortController();
      const end = () => arrival.abort();
      this.until(hasCome).then(end, end);
      await pause(PATIENCE_WITH_THE_SOCKET_MS, arrival.signal);
    }
    if (!hasCome()) await this.catchUp();
    if (this.failure) throw this.failure;
    return this.updates[answer.version - 1].entry;
  }

  /** Asks for what is missing, so that no view of the past offers its moves. */
  catchUp() {
    const { witness } = this.#parts;
    return this.#guarded(async () => {
      await this.#suspecting(async () => {
        let view = await this.#read(null);
        // A replica may be behind, but it must find a version that it is asked for.
        if (view.version < witness.promisedVersion)
          view = await this.#read(witness.promisedVersion);
        if (view.version < witness.promisedVersion) await this.#raiseLoss();
        await this.#show(view);
      });
      if (this.isOver) this.stop();
    });
  }

  async #read(version) {
    const { matchId: id, client, witness } = this.#parts;
    for (;;) {
      const first = this.view ? LATER_PAGE : FIRST_PAGE;
      const variables = { id, version, first, after: String(witness.version) };
      const { missed, ...view } = (await client.request(this.#documents.catchUp, variables)).match;
      for (const entry of missed.nodes) await this.#take(entry);
      if (!missed.pageInfo.hasNextPage || missed.nodes.length === 0) return view;
    }
  }

  async #follow() {
    const { matchId: id, client, witness } = this.#parts;
    const { signal } = this;
    let isResuming = false;
    const variables = async () => {
      if (isResuming) await this.catchUp();
      isResuming = true;
      return { id, version: witness.version, hash: witness.latestSight.seenHash };
    };
    while (!this.isStopped) {
      const isOpening = this.view.status === "WAITING";
      const document = isOpening ? this.#documents.followOpening : this.#documents.follow;
      await this.#suspecting(async () => {
        for await (const { matchUpdates } of client.subscribe(document, variables, { signal })) {
          await this.#guarded(() => this.#takeUpdate(matchUpdates));
          if (isOpening && this.view.status !== "WAITING") {
            isResuming = false;
            return;
          }
        }
        // The stream of a running match completes only if something between us ended it.
        await pause(PATIENCE_WITH_THE_SOCKET_MS, signal);
      });
    }
  }

  async #takeUpdate({ entry, match }) {
    const { witness } = this.#parts;
    if (entry.version > witness.version) await this.#take(entry);
    else await witness.takeReceipt(entry);
    if (entry.version < witness.version || entry.version === this.view.version) return;
    await this.#show(viewAfter(this.view, match));
    if (this.isOver) this.stop();
  }

  async #take(entry) {
    await this.#parts.witness.takeEntry(entry, effectsOf(entry));
    this.updates.push({ entry, match: null });
  }

  async #show(view) {
    const { playerId, witness } = this.#parts;
    await witness.takeView(view, witness.outline.seatOf(playerId));
    for (const move of [...view.legalMoves, ...view.optionalMoves])
      this.offeredAt.set(move, view.version);
    this.view = this.updates.at(-1).match = view;
    this.bell.ring();
  }

  /** Runs a task in the queue. An alarm that it raises stops the feed. */
  #guarded(task) {
    return this.queue.run(task).catch((error) => {
      if (error instanceof Alarm) this.stop(error);
      throw error;
    });
  }

  /** Runs a task, and raises an alarm if the server lacks what it gave a receipt for. */
  async #suspecting(task) {
    try {
      return await task();
    } catch (error) {
      const isLoss =
        hasCode(error, "HISTORY_CHANGED", "NOT_FOUND") && this.#parts.witness.promisedVersion > 0;
      if (isLoss) await this.#raiseLoss();
      throw error;
    }
  }

  #raiseLoss() {
    const version = this.#parts.witness.promisedVersion;
    const message = `The server no longer has entry ${version} as it showed it.`;
    return this.#parts.witness.raise("HISTORY_CHANGED", version, message);
  }
}
