export class MemoryStore {
  #values = new Map();

  async get(key) {
    return this.#values.get(key) ?? null;
  }

  async set(key, value) {
    this.#values.set(key, value);
  }

  async delete(key) {
    this.#values.delete(key);
  }

  async keys(prefix) {
    return [...this.#values.keys()].filter((key) => key.startsWith(prefix));
  }
}
