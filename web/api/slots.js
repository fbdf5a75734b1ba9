// Where this device keeps each profile. A slot holds one sign-in and that player's choices. The first
// slot has the keys that a device with one player has always used. Each tab acts for one slot.

import { remember, remembered, rememberedNames } from "./remembered.js";

const FIRST = "";
const PIN = "fairtable.slot";
const SIGN_IN = /^(?:session|grant)(?:\.(\w+))?$/;
const OWN_NOTES = ["profile", "botLevel", "muted", "read-aloud"];

function pinned() {
  try {
    return sessionStorage.getItem(PIN);
  } catch {
    return null;
  }
}

function pin(slot) {
  try {
    sessionStorage.setItem(PIN, slot);
  } catch {
    // A browser that blocks storage forgets every profile at a reload.
  }
  return slot;
}

let active = pin(pinned() ?? remembered("lastSlot") ?? FIRST);

export const activeSlot = () => active;

/** Only this tab changes slot. A new tab starts with the one that was chosen last. */
export function chooseSlot(slot) {
  active = pin(slot);
  remember("lastSlot", slot || null);
}

/** The name under which a slot remembers something. */
export const inSlot = (name, slot = active) => (slot === FIRST ? name : `${name}.${slot}`);

/** The slot whose sign-in is remembered under this name, or null. */
export function slotOf(name) {
  const found = SIGN_IN.exec(name);
  return found && (found[1] ?? FIRST);
}

/** The slots that hold a sign-in, oldest first. There is no list that two tabs could overwrite. */
export const filledSlots = () =>
  [...new Set(rememberedNames().map(slotOf))].filter((slot) => slot !== null).sort();

export const newSlot = () => `${Date.now()}_${crypto.getRandomValues(new Uint32Array(1))}`;

/** Forgets who was in a slot and what she chose, so that the next player there starts afresh. */
export function forgetNotes(slot) {
  for (const name of OWN_NOTES) remember(inSlot(name, slot), null);
}

export function clearSlot(slot) {
  for (const name of ["session", "grant"]) remember(inSlot(name, slot), null);
  forgetNotes(slot);
}
