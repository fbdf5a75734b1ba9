// Who is signed in, for screens that can't wait for an answer.

import { client, clientOf } from "./client.js";
import { noteProfile } from "./profiles.js";
import { remembered } from "./remembered.js";
import { activeSlot, inSlot } from "./slots.js";

let known = null;

/** Who is signed in, as `{ player: { id, name, tag }, roles }`, or null. */
export const session = () => known;

export const isReferee = () => known?.roles.includes("REFEREE") ?? false;

/** Whether a guest is signed in. The client renews only a guest's token. */
export const isGuest = (slot = activeSlot()) => Boolean(remembered(inSlot("session", slot))?.renewAt);

/** A `sessionchange` event on the window tells of any difference. */
export function noteSession(latest) {
  if (JSON.stringify(latest) === JSON.stringify(known)) return;
  known = latest;
  dispatchEvent(new Event("sessionchange"));
}

/** Whether this tab's slot, which another tab may share, names another player than this tab shows. */
export async function isSomeoneElse() {
  const [own, shown] = [client, known];
  return own !== clientOf(activeSlot()) || (await own.me())?.id !== shown?.player.id;
}

/** Asks the server who is in a slot. */
export async function loadSession(slot = activeSlot()) {
  const own = slot === activeSlot() ? client : clientOf(slot);
  const player = await own.me();
  const { me, myRoles } = player ? await own.request("{ me { id name tag } myRoles }") : {};
  if ((await own.me())?.id !== player?.id) return;
  const latest = me ? { player: me, roles: myRoles } : null;
  if (latest) noteProfile(slot, latest);
  if (slot === activeSlot()) noteSession(latest);
}
