// The server's public keys. One that it has dropped stays here, for the receipts that it signed.

import { keysByThumbprint } from "../signing/jws.js";

export class ServerKeys {
  #connection;
  #shelf;
  #known = new Map();

  constructor(connection, shelf) {
    this.#connection = connection;
    this.#shelf = shelf;
  }

  /** The JWK, or null if the server publishes no such key. */
  async find(kid) {
    if (!/^[\w-]{43}$/.test(kid)) return null;
    if (!this.#known.has(kid)) {
      if (!(await this.#shelf.get(kid))) await this.#fetch();
      const key = await this.#shelf.get(kid);
      if (key) this.#known.set(kid, key);
    }
    return this.#known.get(kid) ?? null;
  }

  async all() {
    await this.#fetch();
    return this.#shelf.values();
  }

  async #fetch() {
    for (const [kid, key] of keysByThumbprint(await this.#connection.publicKeys())) {
      await this.#shelf.keep(kid, key);
    }
  }
}
