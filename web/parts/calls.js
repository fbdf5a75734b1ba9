// The matches that await the player, followed on every screen.

import { FairtableError, client } from "../api/client.js";
import { pause } from "../api/connection.js";
import { SEATS } from "../api/matches.js";
import { isTakingASeat } from "../api/seating.js";
import { session } from "../api/session.js";
import { subscribe } from "../api/subscriptions.js";
import { playerName } from "../words.js";
import { notify } from "./messages.js";

export const ROW = `matchId status mySeat hostSeat rematchOf updatedAt clockSeconds game { id name }
  bank { seconds incrementSeconds }
  standings { seat place } ${SEATS}`;
export const CALLS = "first: 20, invitations: true";

/** How long the screen on which the player sat down gets to open a signed match by itself. */
const HEAD_START_MS = 1500;

let latest = null;
const opening = new Set();

/** The matches that await the player. A `calls` event on the window says that they changed. */
export const calls = () => latest ?? [];

export const isInvitedTo = ({ seats }) =>
  seats.some(({ invitee }) => invitee && invitee.id === session()?.player.id);

/** Why the match awaits the player, as a tag and as a sentence. */
export function callOf(match) {
  const { game, status, mySeat, hostSeat, seats } = match;
  const host = seats[hostSeat].player ? playerName(seats[hostSeat].player) : "A friend";
  if (status === "PLAYING") return { tag: "Your turn", text: `It's your turn in ${game.name}!` };
  if (mySeat !== null) return { tag: "Getting ready", text: `${game.name} is getting ready.` };
  if (isInvitedTo(match)) return { tag: "Invited", text: `${host} invites you to ${game.name}!` };
  return { tag: "Rematch?", text: `${host} wants a rematch of ${game.name}!` };
}

const awaitsHerDevice = ({ status, mySeat }) => status === "WAITING" && mySeat !== null;

/** Commits and reveals for a signed match from any screen, since it can't start without that. */
async function helpToOpen(matchId) {
  // The delay is random, so that the player's other tabs don't come all at once.
  do await pause(HEAD_START_MS * (1 + Math.random()));
  while (isTakingASeat());
  const isDue = calls().some((match) => match.matchId === matchId && awaitsHerDevice(match));
  if (!isDue || opening.has(matchId) || location.hash === `#/match/${matchId}`) return;
  opening.add(matchId);
  let live;
  try {
    live = await client.openMatch(matchId);
    await live.until(({ status, mySeat }) => status !== "WAITING" || mySeat === null);
  } catch (error) {
    if (!(error instanceof FairtableError)) throw error; // Else the match's own screen explains.
  } finally {
    live?.close();
    opening.delete(matchId);
  }
}

function onData({ myTurns: { nodes } }) {
  const isNew = ({ matchId }) => latest?.every((known) => known.matchId !== matchId);
  // The end of a match shows its own rematch.
  const isOffer = ({ mySeat, rematchOf }) => mySeat === null && location.hash !== `#/match/${rematchOf}`;
  const invitation = nodes.filter(isOffer).find(isNew);
  if (invitation && location.hash.length > "#/".length)
    notify(`${callOf(invitation).text} You'll find it in My matches.`);
  latest = nodes;
  dispatchEvent(new Event("calls"));
  for (const { matchId } of nodes.filter(awaitsHerDevice)) helpToOpen(matchId);
}

export function followCalls(signal) {
  signal.addEventListener("abort", () => (latest = null));
  return subscribe({
    query: `subscription { myTurns(${CALLS}) { nodes { ${ROW} } } }`,
    onData,
    signal,
  });
}
