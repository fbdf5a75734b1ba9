// What the player does with her secrets, and what the server must be told or asked for that.

import { Secret } from "../signing/secret.js";
import { hasEndedForHer, unfinishedMatchIds } from "./my-matches.js";

const SET_RECOVERY = "mutation($secret: String!) { setRecoverySecret(secret: $secret) { id } }";

export class OwnSecrets {
  #client;
  #keyring;
  #isGuest;

  constructor(client, keyring, isGuest) {
    this.#client = client;
    this.#keyring = keyring;
    this.#isGuest = isGuest;
  }

  /** Gives the code to show, and registers a guest's as the recovery secret. */
  async show() {
    const { secret, recovers } = await this.#keyring.current();
    if (!recovers && this.#isGuest) {
      await this.#client.request(SET_RECOVERY, { secret: secret.recoverySecret() });
      await this.adopt(secret, { recovers: true });
    }
    return secret.reveal();
  }

  async showAll() {
    await this.show();
    await this.#keyring.prune((id) => hasEndedForHer(this.#client, id));
    return (await this.#keyring.all()).map((secret) => secret.reveal());
  }

  async replace() {
    await this.adopt(Secret.generate(), { recovers: false });
    return this.show();
  }

  adopt(secret, { recovers }) {
    return this.#keyring.makeCurrent(secret, recovers, () => unfinishedMatchIds(this.#client));
  }

  add(secret) {
    return this.#keyring.add(secret, () => unfinishedMatchIds(this.#client));
  }
}
