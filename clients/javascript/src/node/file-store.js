import { chmod, mkdir, open, readFile, readdir, rename, rm, rmdir } from "node:fs/promises";
import path from "node:path";

import { randomHex } from "../hashes.js";

// No key's file begins so, since percent-encoding leaves neither sign. Python's drafts have "+".
const UNFINISHED = /^[#+]/;
/** Enough for `players/P/matches/M/`, so that each match has one folder. */
const FOLDER_DEPTH = 4;

const percentEncoded = (key) =>
  encodeURIComponent(key).replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );

const ifMissing = (fallback) => (error) => {
  if (error.code === "ENOENT") return fallback;
  throw error;
};

/** The nested folders of a key or a prefix. Each name ends in an encoded "/", so none is "..". */
const foldersOf = (key) =>
  key
    .split("/")
    .slice(0, -1)
    .slice(0, FOLDER_DEPTH)
    .map((part) => percentEncoded(`${part}/`));

export class FileStore {
  #folder;
  #sorting = null;
  #isPrepared = false;

  constructor(folder) {
    this.#folder = folder;
  }

  async get(key) {
    await this.#sort();
    return readFile(this.#path(key), "utf8").catch(ifMissing(null));
  }

  /** Stores a value atomically: a crash leaves the old value or the new, never half of one. */
  async set(key, value) {
    await this.#sort();
    await this.#prepare();
    const draft = path.join(this.#folder, `#${randomHex(8)}`);
    const file = await open(draft, "wx", 0o600);
    try {
      await file.writeFile(value);
      await file.sync();
    } finally {
      await file.close();
    }
    await this.#move(draft, key);
  }

  /** Removes the folders that this leaves empty too, since their names hold ids. */
  async delete(key) {
    await this.#sort();
    await rm(this.#path(key), { force: true });
    try {
      for (const folders = foldersOf(key); folders.length > 0; folders.pop())
        await rmdir(path.join(this.#folder, ...folders));
    } catch {
      // That folder holds other keys.
    }
  }

  async keys(prefix) {
    await this.#sort();
    const names = await filesUnder(path.join(this.#folder, ...foldersOf(prefix)));
    return names.filter((name) => name.startsWith(percentEncoded(prefix))).map(decodeURIComponent);
  }

  /** Release 1.1 kept every file at the top. This moves such files to their folders, once. */
  #sort() {
    const sort = async () => {
      for (const entry of await entriesOf(this.#folder)) {
        if (!entry.isFile() || !entry.name.includes("%2F")) continue;
        const file = path.join(this.#folder, entry.name);
        // Another process may be moving the same files.
        await this.#move(file, decodeURIComponent(entry.name)).catch(ifMissing());
      }
    };
    return (this.#sorting ??= sort().catch((error) => {
      this.#sorting = null;
      throw error;
    }));
  }

  /** Tries again if the folder is missing, which a `delete` can also bring about meanwhile. */
  async #move(file, key, tries = 5) {
    try {
      await rename(file, this.#path(key));
    } catch (error) {
      if (error.code !== "ENOENT" || tries === 1) throw error;
      const folder = path.dirname(this.#path(key));
      await mkdir(folder, { recursive: true, mode: 0o700 }).catch(ifMissing());
      await this.#move(file, key, tries - 1);
    }
  }

  /** Creates the folder for its owner alone, since file names hold ids. An existing one is kept. */
  async #prepare() {
    if (this.#isPrepared) return;
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    if ((await readdir(this.#folder)).length === 0) await chmod(this.#folder, 0o700);
    this.#isPrepared = true;
  }

  #path(key) {
    return path.join(this.#folder, ...foldersOf(key), percentEncoded(key));
  }
}

const entriesOf = (folder) => readdir(folder, { withFileTypes: true }).catch(ifMissing([]));

async function filesUnder(folder) {
  const names = [];
  for (const entry of await entriesOf(folder)) {
    if (entry.isDirectory()) names.push(await filesUnder(path.join(folder, entry.name)));
    else if (!UNFINISHED.test(entry.name)) names.push(entry.name);
  }
  return names.flat();
}
