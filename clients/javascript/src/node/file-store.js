import { chmod, mkdir, open, readFile, readdir, rename, rm } from "node:fs/promises";
import path from "node:path";

import { randomHex } from "../hashes.js";

// No key's file begins so, since percent-encoding leaves no "#".
const UNFINISHED = "#";

const percentEncoded = (key) =>
  encodeURIComponent(key).replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );

const ifMissing = (fallback) => (error) => {
  if (error.code === "ENOENT") return fallback;
  throw error;
};

export class FileStore {
  #folder;
  #isPrepared = false;

  constructor(folder) {
    this.#folder = folder;
  }

  get(key) {
    return readFile(this.#path(key), "utf8").catch(ifMissing(null));
  }

  /** Stores a value atomically: a crash leaves the old value or the new, never half of one. */
  async set(key, value) {
    await this.#prepare();
    const draft = path.join(this.#folder, UNFINISHED + randomHex(8));
    const file = await open(draft, "wx", 0o600);
    try {
      await file.writeFile(value);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, this.#path(key));
  }

  delete(key) {
    return rm(this.#path(key), { force: true });
  }

  async keys(prefix) {
    const names = await readdir(this.#folder).catch(ifMissing([]));
    const isWanted = (name) =>
      name.startsWith(percentEncoded(prefix)) && !name.startsWith(UNFINISHED);
    return names.filter(isWanted).map(decodeURIComponent);
  }

  /** Creates the folder for its owner alone, since file names hold ids. An existing one is kept. */
  async #prepare() {
    if (this.#isPrepared) return;
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    if ((await readdir(this.#folder)).length === 0) await chmod(this.#folder, 0o700);
    this.#isPrepared = true;
  }

  #path(key) {
    return path.join(this.#folder, percentEncoded(key));
  }
}
