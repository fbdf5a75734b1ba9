import type { Store } from "./index.js";

/** One file for each key, which only its owner can read. */
export class FileStore implements Store {
  constructor(folder: string);
  get(key: string): Promise<string | null>;
  set(key: string, value: string): Promise<void>;
  delete(key: string): Promise<void>;
  keys(prefix: string): Promise<string[]>;
}
