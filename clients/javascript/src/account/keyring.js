// One player's secrets: the current one, the next while it is sent, and replaced ones
// until their matches end.

import { hashOf } from "../hashes.js";
import { Secret } from "../signing/secret.js";
import { underLock } from "../stores/locks.js";

export class Keyring {
  #shelf;
  #replaced;
  #queue;

  /** `queue` keeps two matches that open together from each making a first secret. */
  constructor(shelf, queue) {
    this.#shelf = shelf;
    this.#replaced = shelf.under("replaced");
    this.#queue = queue;
  }

  /** The current secret, as `{ secret }`. The first call makes it. */
  async current() {
    return { secret: await this.#exclusively(() => this.#keep("secret")) };
  }

  /** The secret that is to replace the current one. The first call makes it. */
  next() {
    return this.#exclusively(() => this.#keep("next"));
  }

  /** The "secret" or the "next" one, if this device has it. */
  async held(name) {
    const kept = await this.#shelf.get(name);
    return kept && new Secret(kept.secret);
  }

  /** All of the player's secrets, the current one first. */
  async all() {
    const current = (await this.#shelf.get("secret"))?.secret ?? [];
    const replaced = (await this.#allReplaced()).map((kept) => kept.secret);
    return [...new Set([current, replaced].flat())].map((code) => new Secret(code));
  }

  /** Replaces the secret. `unfinished()` gives the matches that may still need the old one. */
  makeCurrent(secret, unfinished) {
    return this.#exclusively(async () => {
      const old = await this.#shelf.get("secret");
      if (old && old.secret !== secret.reveal()) await this.#retire(old.secret, await unfinished());
      await this.#shelf.set("secret", { secret: secret.reveal() });
      if ((await this.#shelf.get("next"))?.secret === secret.reveal())
        await this.#shelf.delete("next");
    });
  }

  /** Adds a secret from another device. It becomes the current one only if there is none. */
  add(secret, unfinished) {
    return this.#exclusively(async () => {
      const current = await this.#shelf.keep("secret", { secret: secret.reveal() });
      if (current.secret !== secret.reveal())
        await this.#retire(secret.reveal(), await unfinished());
    });
  }

  /** Drops the replaced secrets whose matches have all ended. */
  prune(hasEnded) {
    return this.#exclusively(async () => {
      for (const { secret, matchIds } of await this.#allReplaced()) {
        const running = [];
        for (const id of matchIds) if (!(await hasEnded(id))) running.push(id);
        await this.#retire(secret, running);
      }
    });
  }

  forget() {
    return this.#exclusively(async () => {
      await this.#replaced.clear();
      for (const name of ["next", "secret"]) await this.#shelf.delete(name);
    });
  }

  async #keep(name) {
    const kept = await this.#shelf.keep(name, { secret: Secret.generate().reveal() });
    return new Secret(kept.secret);
  }

  async #allReplaced() {
    const names = await this.#replaced.names();
    return (await Promise.all(names.map((name) => this.#replaced.get(name)))).filter(Boolean);
  }

  /** Keeps a replaced secret, under its digest, since a key may become a file's name. */
  async #retire(secret, matchIds) {
    if (matchIds.length > 0) await this.#replaced.set(hashOf(secret), { secret, matchIds });
    else await this.#replaced.delete(hashOf(secret));
  }

  #exclusively(task) {
    return this.#queue.run(() => underLock("fairtable-secret", task));
  }
}
