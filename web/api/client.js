// The JavaScript client, which does all the talking, keeping and signing. Each profile has its own.

import { Client } from "../vendor/fairtable-client.js";
import { noteConnection } from "./connection.js";
import { currentToken, hasGrant } from "./oidc.js";
import { activeSlot, chooseSlot, forgetNotes } from "./slots.js";
import { storeOf } from "./store.js";

export { Alarm, ApiError, FairtableError } from "../vendor/fairtable-client.js";

const clients = new Map();

/** A client takes its tokens from the OIDC provider only if it starts with them. */
export function clientOf(slot) {
  const key = `${slot} ${hasGrant(slot)}`;
  if (!clients.has(key)) {
    const options = {
      store: storeOf(slot),
      token: hasGrant(slot) ? () => currentToken(slot) : undefined,
      onSessionLost() {
        forgetNotes(slot);
        dispatchEvent(new Event("profileschange"));
      },
      onConnectionChange: (isConnected) => noteConnection(key, isConnected),
    };
    clients.set(key, new Client(new URL("../..", import.meta.url).href, options));
  }
  return clients.get(key);
}

/** The client of the profile that this tab acts for. After an `await` it may be another's. */
export let client = clientOf(activeSlot());

export function useClientOf(slot) {
  chooseSlot(slot);
  client = clientOf(slot);
}
