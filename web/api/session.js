// Who is signed in, for screens that can't wait for an answer.

import { client } from "./client.js";
import { hasGrant } from "./oidc.js";
import { store } from "./store.js";

const hadGrant = hasGrant();
let known = null;

/** Who is signed in, as `{ player: { id, name, tag }, roles }`, or null. */
export const session = () => known;

export const isReferee = () => known?.roles.includes("REFEREE") ?? false;

/** Whether a guest is signed in. The client renews only a guest's token. */
export const isGuest = async () => Boolean(JSON.parse(await store.get("session"))?.renewAt);

/** A `sessionchange` event on the window tells of any difference. */
export function noteSession(latest) {
  if (JSON.stringify(latest) === JSON.stringify(known)) return;
  known = latest;
  dispatchEvent(new Event("sessionchange"));
}

/** Whether the store, which all tabs share, names another player than this tab shows. */
export const isSomeoneElse = async () =>
  hasGrant() !== hadGrant || (await client.me())?.id !== known?.player.id;

export async function loadSession() {
  const player = await client.me();
  if (!player) return noteSession(null);
  const { me, myRoles } = await client.request("{ me { id name tag } myRoles }");
  if ((await client.me())?.id === player.id) noteSession(me && { player: me, roles: myRoles });
}
