// What settling a dispute needs from the server. It answers even for a badly damaged match.

import { ask } from "./requests.js";

export async function readCaseFile(id, selection) {
  return (await ask(`query($id: ID!) { match: caseFile(matchId: $id) { ${selection} } }`, { id })).match;
}

/** The server's findings. A receipt that it names may be any player's, and not this device's. */
export const asServers = (findings) =>
  findings.map((one) => (one.code === "RECEIPT_CONTRADICTED" ? { ...one, code: "SHOWN_TO_A_PLAYER" } : one));
