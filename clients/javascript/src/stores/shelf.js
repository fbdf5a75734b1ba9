import { underLock } from "./locks.js";

/** The part of a store under one prefix, with JSON values. */
export class Shelf {
  #store;
  #prefix;

  constructor(store, prefix = "") {
    this.#store = store;
    this.#prefix = prefix;
  }

  under(...names) {
    return new Shelf(this.#store, `${this.#prefix}${names.join("/")}/`);
  }

  async get(name) {
    return JSON.parse((await this.#store.get(this.#prefix + name)) ?? "null");
  }

  async set(name, value) {
    await this.#store.set(this.#prefix + name, JSON.stringify(value));
  }

  /** Stores a value unless there is one already, and gives the one that is kept. */
  keep(name, value) {
    const setUnlessKept = async () => {
      const kept = await this.get(name);
      if (kept === null) await this.set(name, value);
      return kept ?? value;
    };
    return underLock(`fairtable:${this.#prefix}${name}`, setUnlessKept);
  }

  async delete(name) {
    await this.#store.delete(this.#prefix + name);
  }

  async names() {
    return (await this.#store.keys(this.#prefix)).map((key) => key.slice(this.#prefix.length));
  }

  async values() {
    const values = [];
    for (const name of await this.names()) values.push(await this.get(name));
    return values.filter((value) => value !== null);
  }

  async clear() {
    for (const name of await this.names()) await this.delete(name);
  }
}
