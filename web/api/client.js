// The JavaScript client, which does all the talking, keeping and signing.

import { Client } from "../vendor/fairtable-client.js";
import { noteConnection } from "./connection.js";
import { currentToken, hasGrant } from "./oidc.js";
import { store } from "./store.js";

export { Alarm, ApiError, FairtableError } from "../vendor/fairtable-client.js";

export const client = new Client(new URL("../..", import.meta.url).href, {
  store,
  token: hasGrant() ? currentToken : undefined,
  onConnectionChange: noteConnection,
});
