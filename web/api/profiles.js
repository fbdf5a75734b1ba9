// The players who are signed in on this device, each as { slot, player, roles, badge }.

import { remember, remembered } from "./remembered.js";
import { activeSlot, clearSlot, filledSlots, inSlot } from "./slots.js";

const noteOf = (slot) => remembered(inSlot("profile", slot));

function profileIn(slot) {
  const note = noteOf(slot);
  // Only the server knows whose an OIDC grant is, and the note has its last answer.
  const { player } = (remembered(inSlot("grant", slot)) ? note : remembered(inSlot("session", slot))) ?? {};
  if (!player) return [];
  return { slot, player, roles: [], badge: 0, ...(note?.player.id === player.id && note) };
}

export const profiles = () => filledSlots().flatMap(profileIn);

export const activeProfile = () => profiles().find(({ slot }) => slot === activeSlot());

export const otherProfiles = () => profiles().filter(({ slot }) => slot !== activeSlot());

function freeBadge(others) {
  let badge = 0;
  while (others.some((other) => other.badge === badge)) badge++;
  return badge;
}

/** Notes who is in a slot. A player who signs in a second time moves there, and keeps her badge. */
export function noteProfile(slot, { player, roles }) {
  let note = noteOf(slot);
  if (note?.player.id !== player.id) {
    const others = profiles().filter((other) => other.slot !== slot);
    const earlier = others.find((other) => other.player.id === player.id);
    if (earlier) clearSlot(earlier.slot);
    note = earlier ?? { badge: freeBadge(others) };
  }
  remember(inSlot("profile", slot), { player, roles, badge: note.badge });
}
