// Matches in which several of this device's children have seats.

import { profiles } from "./profiles.js";
import { activeSlot } from "./slots.js";
import { store } from "./store.js";

/**
 * The profiles that play this match on this device, each with her `seat`. It is empty unless they are
 * the tab's own player and someone else. A child who has never opened the match here plays it on
 * another device, and is left out.
 */
export async function sharersOf({ matchId, seats, mySeat }) {
  if (mySeat === null) return [];
  const here = [];
  for (const { index, player } of seats) {
    const profile = profiles().find((one) => one.player.id === player?.id);
    if (!profile) continue;
    const isHere =
      profile.slot === activeSlot() || (await store.keys(`players/${player.id}/matches/${matchId}/`)).length > 0;
    if (isHere) here.push({ ...profile, seat: index });
  }
  return here.length > 1 ? here : [];
}
