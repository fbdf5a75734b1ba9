// Taking a seat. She signs wherever she can. Each gives the match's id.

import { client } from "./client.js";
import { isStoring } from "./store.js";

/** A server whose upgrade is unfinished has neither signed nor unrated matches. */
async function signedIfPossible(open) {
  try {
    return await open({ signed: await isStoring() });
  } catch (error) {
    if (error.reason !== "UPGRADE_UNFINISHED") throw error;
    return open({ signed: false, rated: null });
  }
}

function idOf(live) {
  live.close();
  return live.id;
}

const create = (input) => signedIfPossible((terms) => client.createMatch({ ...input, ...terms }));

export const createMatch = async (input) => idOf(await create(input));

export async function startAgainstBots(game, seats) {
  const live = await create({ game, seats });
  try {
    for (let seated = 1; seated < seats; seated++) await live.addBot();
    await live.until(({ status }) => status !== "WAITING");
    return live.id;
  } finally {
    live.close();
  }
}

export const joinMatch = async (input) =>
  idOf(await client.joinMatch({ ...input, signs: await isStoring() }));

export const rematch = async (matchId) =>
  idOf(await client.rematch(matchId, { signs: await isStoring() }));

/** Gives the client's `Seek`. */
export const seekMatch = async (input) => client.seekMatch({ ...input, signed: await isStoring() });

export const freeSeats = (match) => match.seats.filter((seat) => !seat.player && !seat.reserved);
