// Commands on a match. Each keeps its receipt.

import { randomHex } from "./connection.js";
import { keepEntropy, keepReceipts, noteCommitment } from "./keepsakes.js";
import { RECEIPT, SEATING } from "./matches.js";
import { command } from "./requests.js";

export async function matchCommand(name, inputType, input) {
  const { entry, match } = await command(
    name,
    inputType,
    input,
    `entry { ${RECEIPT} } match { ${SEATING} }`,
  );
  await keepReceipts(match.matchId, [entry]);
  return match;
}

/** Entropy protects only someone who held the server's commitment before she chose it. */
async function withEntropy(promised, name, inputType, input) {
  await noteCommitment(promised);
  const entropy = randomHex(32);
  const match = await matchCommand(name, inputType, { ...input, entropy });
  await keepEntropy(match.matchId, entropy);
  return match;
}

export async function addEntropyIfDue(match) {
  const isDue = match.status === "WAITING" && match.seats[match.mySeat]?.addedEntropy === false;
  if (isDue) await withEntropy(match, "addEntropy", "AddEntropyInput", { matchId: match.matchId });
}

export async function createMatch(options) {
  const match = await matchCommand("createMatch", "CreateMatchInput", {
    ...options,
    awaitEntropy: true,
  });
  await addEntropyIfDue(match);
  return match;
}

/** `seen` is the invitation or the match, and `input` says how to get in. */
export const joinMatch = (seen, input) => withEntropy(seen, "joinMatch", "JoinMatchInput", input);

export const freeSeats = (match) => match.seats.filter((seat) => !seat.player && !seat.reserved);

export async function addBots({ matchId }, count) {
  for (let added = 0; added < count; added++)
    await matchCommand("addBot", "AddBotInput", { matchId });
}
