// Taking a seat. The player signs wherever she can. Each gives the match's id.

import { FairtableError, client } from "./client.js";
import { isStoring } from "./store.js";

let underWay = 0;

/** Whether this tab is getting a seat ready, so that nothing else in it should try to. */
export const isTakingASeat = () => underWay > 0;

/** `take` gives a `LiveMatch`, or null. The match's own screen follows it from there. */
export async function takingASeat(take) {
  underWay++;
  try {
    const live = await take();
    live?.close();
    return live?.id;
  } finally {
    underWay--;
  }
}

const create = async (input) => client.createMatch({ ...input, signed: await isStoring() });

export const createMatch = (input) => takingASeat(() => create(input));

/** Asked again with the same `commandId`, it finishes the table that it began. */
export const startAgainstBots = ({ game, seats, level, commandId }) =>
  takingASeat(async () => {
    const live = await create({ game, seats, commandId });
    try {
      for (let left = live.view.seats.filter(({ player }) => !player).length; left > 0; left--)
        await live.addBot({ level });
      await live.until(({ status }) => status !== "WAITING");
    } catch (error) {
      // The table is set, so its waiting room can show what is missing.
      if (!(error instanceof FairtableError)) throw error;
    }
    return live;
  });

export const joinMatch = (input) =>
  takingASeat(async () => client.joinMatch({ ...input, signs: await isStoring() }));

export const rematch = (matchId) =>
  takingASeat(async () => client.rematch(matchId, { signs: await isStoring() }));

/** Gives the client's `Seek`. */
export const seekMatch = async (input) => client.seekMatch({ ...input, signed: await isStoring() });

export const freeSeats = (match) => match.seats.filter((seat) => !seat.player && !seat.reserved);
