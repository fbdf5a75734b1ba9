// Keeps values in IndexedDB, and the session in localStorage. It also reads the first layout of
// that database, so a browser keeps the receipts that it stored in it.

const OBJECT_STORE = "keepsakes";
const SECRET = /^newcomer$|\/(secret|next|replaced\/\w+)$/;

const finished = (request, event = "success") =>
  new Promise((resolve, reject) => {
    request.addEventListener(event, () => resolve(request.result));
    request.onerror = request.onabort = () => reject(request.error);
  });

/** In the first layout, keys are arrays and values are objects rather than JSON text. */
function keyOfFirstLayout([player, matchId, kind, ...id]) {
  const name = { commitment: "commitment", entropy: "entropy/", receipt: "receipts/" }[kind];
  return `players/${player}/matches/${matchId}/${name}${id.join("-")}`;
}

export class BrowserStore {
  #name;
  #opened;

  constructor(name = "fairtable") {
    this.#name = name;
  }

  async get(key) {
    if (key === "session") return localStorage.getItem(`${this.#name}.session`);
    const { objects, oldKeys } = await this.#begin("readonly");
    if (oldKeys.has(key))
      return JSON.stringify(await finished(objects.get(oldKeys.get(key)))) ?? null;
    return (await finished(objects.get(key))) ?? null;
  }

  async set(key, value) {
    if (key === "session") return localStorage.setItem(`${this.#name}.session`, value);
    await this.#replace(key, (objects) => objects.put(value, key));
  }

  async delete(key) {
    if (key === "session") return localStorage.removeItem(`${this.#name}.session`);
    await this.#replace(key, (objects) => objects.delete(key));
  }

  async keys(prefix) {
    const { objects, oldKeys } = await this.#begin("readonly");
    const own = await finished(objects.getAllKeys(IDBKeyRange.bound(prefix, `${prefix}\uffff`)));
    const session = (await this.get("session")) === null ? [] : ["session"];
    return [...new Set([...session, ...oldKeys.keys(), ...own])].filter((key) =>
      key.startsWith(prefix),
    );
  }

  async #replace(key, write) {
    const { objects, oldKeys } = await this.#begin("readwrite", {
      durability: SECRET.test(key) ? "strict" : "default", // Only "strict" waits for the disk.
    });
    if (oldKeys.has(key)) objects.delete(oldKeys.get(key));
    write(objects);
    await finished(objects.transaction, "complete");
    oldKeys.delete(key);
  }

  async #begin(mode, options) {
    try {
      const { database, oldKeys } = await (this.#opened ??= this.#open());
      const transaction = database.transaction(OBJECT_STORE, mode, options);
      return { objects: transaction.objectStore(OBJECT_STORE), oldKeys };
    } catch (error) {
      this.#opened = undefined; // The next call opens the database afresh.
      throw error;
    }
  }

  async #open() {
    const request = indexedDB.open(this.#name);
    request.onupgradeneeded = () => request.result.createObjectStore(OBJECT_STORE);
    const database = await finished(request);
    database.onclose = () => (this.#opened = undefined);
    const objects = database.transaction(OBJECT_STORE).objectStore(OBJECT_STORE);
    // In IndexedDB, every array sorts after every string.
    const arrays = await finished(objects.getAllKeys(IDBKeyRange.lowerBound([])));
    return { database, oldKeys: new Map(arrays.map((key) => [keyOfFirstLayout(key), key])) };
  }
}
