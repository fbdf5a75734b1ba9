// What the player does with her secrets, and what the server must be told or asked for that.

import { SecretError } from "../errors.js";
import { hasEndedForHer, unfinishedMatchIds } from "./my-matches.js";
import { SET_SECRET } from "./session.js";

const CHECK = "mutation($secret: String!) { checkRecoverySecret(secret: $secret) }";

export class OwnSecrets {
  #client;
  #keyring;
  #isGuest;

  constructor(client, keyring, isGuest) {
    this.#client = client;
    this.#keyring = keyring;
    this.#isGuest = isGuest;
  }

  /** Whether this device's secret signs a guest in. It is registered if she has none. */
  async signsIn() {
    if (!this.#isGuest) return false;
    await this.#settle();
    const { secret } = await this.#keyring.current();
    const status = await this.#statusOf(secret);
    if (status === "NONE") await this.#register(secret);
    return status !== "OTHER";
  }

  async show() {
    if (this.#isGuest && !(await this.signsIn()))
      throw new SecretError("OUTDATED", "Another secret signs this guest in. Recover with it.");
    return (await this.#keyring.current()).secret.reveal();
  }

  async showAll() {
    await (this.#isGuest ? this.signsIn() : this.#keyring.current());
    await this.#keyring.prune((id) => hasEndedForHer(this.#client, id));
    return (await this.#keyring.all()).map((secret) => secret.reveal());
  }

  /** The new secret is stored before it is sent, and the old one stays until it is confirmed. */
  async replace() {
    const current = await this.proof();
    const next = await this.#keyring.next();
    if (this.#isGuest) await this.#register(next, current);
    await this.adopt(next);
    return next.reveal();
  }

  /** What a guest sends to show that the account is hers, or null if this device has no secret. */
  async proof() {
    await this.#settle();
    return (await this.#keyring.held("secret"))?.recoverySecret() ?? null;
  }

  adopt(secret) {
    return this.#keyring.makeCurrent(secret, () => unfinishedMatchIds(this.#client));
  }

  add(secret) {
    return this.#keyring.add(secret, () => unfinishedMatchIds(this.#client));
  }

  /** Finishes a replacement that the server took, though its answer never came. */
  async #settle() {
    const next = this.#isGuest && (await this.#keyring.held("next"));
    if (next && (await this.#statusOf(next)) === "REGISTERED") await this.adopt(next);
  }

  async #statusOf(secret) {
    const answer = await this.#client.request(CHECK, { secret: secret.recoverySecret() });
    return answer.checkRecoverySecret;
  }

  #register(secret, current = null) {
    return this.#client.request(SET_SECRET, { secret: secret.recoverySecret(), current });
  }
}
