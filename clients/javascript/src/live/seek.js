const FOLLOW = "subscription($id: ID!) { seekUpdates(id: $id) { status matchId } }";

/** A seek for a match. It is followed at once, since a fast one is paired only meanwhile. */
export class Seek {
  #client;
  #met;

  constructor(client, id, openMatch, signal) {
    this.id = id;
    this.#client = client;
    this.#met = this.#follow(openMatch, signal);
    this.#met.catch(() => {}); // `met` reports it.
  }

  met() {
    return this.#met;
  }

  async cancel() {
    await this.#client.request("mutation($id: ID!) { cancelSeek(id: $id) { id } }", {
      id: this.id,
    });
    return this.#met;
  }

  async #follow(openMatch, signal) {
    for await (const { seekUpdates: seek } of this.#client.subscribe(
      FOLLOW,
      { id: this.id },
      { signal },
    )) {
      if (seek.status !== "OPEN") return seek.matchId && openMatch(seek.matchId);
    }
    return null;
  }
}
