// Taking a seat. The player signs wherever she can. Each gives the match's id.

import { Mishap } from "../refusals.js";
import { endsHerSession } from "./account.js";
import { FairtableError, client, clientOf } from "./client.js";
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

/** Seats another of the device's profiles at the table, and gives her `LiveMatch`. */
async function seatBeside(live, slot) {
  const own = clientOf(slot);
  const { id } = (await own.me()) ?? {};
  const isSeated = ({ seats }) => seats.some(({ player }) => player && player.id === id);
  const { inviteCode } = live.view;
  const hers = await (isSeated(live.view)
    ? own.openMatch(live.id)
    : own.joinMatch({ inviteCode, signs: await isStoring() }));
  await live.until(isSeated);
  return hers;
}

export const seatProfile = (live, slot) => takingASeat(() => seatBeside(live, slot).catch(asAnothers));

/** Another profile's ended session must not be taken for the end of this tab's own. */
export function asAnothers(error) {
  if (!endsHerSession(error)) throw error;
  throw new Mishap("One of you can't play just now. Pick her in “Who's playing?” to see why.");
}

/**
 * Seats the player, the profiles in the slots `beside` her, and bots for the rest. Asked again with
 * the same `commandId`, it finishes the table that it began.
 */
export const startAtOnce = ({ game, seats, edition, level, commandId, beside = [] }) =>
  takingASeat(async () => {
    const live = await create({ game, seats, edition, commandId });
    const others = [];
    try {
      for (const slot of beside) others.push(await seatBeside(live, slot));
      for (let left = live.view.seats.filter(({ player }) => !player).length; left > 0; left--)
        await live.addBot({ level });
      await live.until(({ status }) => status !== "WAITING");
    } catch (error) {
      // The table is set, so its waiting room can show what is missing.
      if (!(error instanceof FairtableError)) throw error;
    } finally {
      for (const other of others) other.close();
    }
    return live;
  });

export const joinMatch = (input) =>
  takingASeat(async () => client.joinMatch({ ...input, signs: await isStoring() }));

/** The profiles in the slots `beside` the player ask for the rematch too. */
export const rematch = (matchId, beside = []) =>
  takingASeat(async () => {
    const own = client;
    const signs = await isStoring();
    for (const slot of beside) (await clientOf(slot).rematch(matchId, { signs }).catch(asAnothers)).close();
    return own.rematch(matchId, { signs });
  });

/** Gives the client's `Seek`. */
export const seekMatch = async (input) => client.seekMatch({ ...input, signed: await isStoring() });

export const freeSeats = (match) => match.seats.filter((seat) => !seat.player && !seat.reserved);
