import { Alarm } from "../errors.js";

const FOLLOW = "subscription($id: ID!) { seekUpdates(id: $id) { status matchId needsPresence } }";

/**
 * A seek for a match. It is followed at once, since a fast one is paired only meanwhile. A fast one
 * also waits for the start, and goes on in its old place if a rival doesn't come.
 */
export class Seek {
  /** The players who were paired with the seeker, and didn't come. */
  noShows = [];
  #client;
  #met;
  #isCancelled = false;
  #stopWaiting = () => {};

  /** `terms` are the input that opened the seek. */
  constructor(client, id, terms, openMatch, signal) {
    this.id = id;
    this.#client = client;
    this.#met = this.#follow({ ...terms, commandId: undefined }, openMatch, signal);
    this.#met.catch(() => {}); // `met` reports it.
  }

  met() {
    return this.#met;
  }

  async cancel() {
    this.#isCancelled = true;
    this.#stopWaiting();
    await this.#close();
    return this.#met;
  }

  #close() {
    return this.#client.request("mutation($id: ID!) { cancelSeek(id: $id) { id } }", { id: this.id });
  }

  async #follow(terms, openMatch, signal) {
    for (let seek; (seek = await this.#closed(signal))?.matchId; ) {
      const match = await openMatch(seek.matchId);
      if (!seek.needsPresence || this.#isCancelled || !(await this.#wasStoodUp(match))) return match;
      this.id = (await this.#client.command("seekMatch", { ...terms, resumes: this.id }, "id")).id;
      if (this.#isCancelled) await this.#close();
    }
    return null;
  }

  async #closed(signal) {
    for await (const update of this.#client.subscribe(FOLLOW, { id: this.id }, { signal }))
      if (update.seekUpdates.status !== "OPEN") return update.seekUpdates;
    return null;
  }

  async #wasStoodUp(match) {
    await new Promise((resolve, reject) => {
      this.#stopWaiting = resolve;
      const opening = match.until(({ status }) => status !== "WAITING");
      // The match throws an alarm again at the app's next call.
      opening.then(resolve, (error) => (error instanceof Alarm ? resolve() : reject(error)));
    });
    const absent = match.view.seats.filter((seat) => seat.missedOpening);
    if (absent.length === 0 || absent.some(({ index }) => index === match.view.mySeat)) return false;
    this.noShows.push(...absent.map(({ player }) => player));
    return true;
  }
}
