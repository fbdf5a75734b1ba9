// Signing in and out, the device's profiles, and the player's code.

import { ApiError, client, clientOf, useClientOf } from "./client.js";
import { dropGrant, finishRedirect, keepGrant } from "./oidc.js";
import { activeProfile } from "./profiles.js";
import { remember, remembered } from "./remembered.js";
import { ask, everyNode, PAGE_INFO } from "./requests.js";
import { loadSession, noteSession, session } from "./session.js";
import { activeSlot, clearSlot, forgetNotes, inSlot, newSlot } from "./slots.js";

const CODE_LENGTH = 28;

/** Makes this tab act for another slot, at once. A `slotchange` event on the window tells of it. */
export function switchTo(slot) {
  if (slot === activeSlot()) return;
  useClientOf(slot);
  const { player, roles } = activeProfile() ?? {};
  noteSession(player ? { player, roles } : null);
  dispatchEvent(new Event("slotchange"));
}

/** Where to sign someone in. A tab that was asleep may show a slot as empty that another has filled. */
function slotForSigningIn() {
  if (!session() && activeProfile()) switchTo(newSlot());
  return activeSlot();
}

export async function signInAsGuest(name) {
  const slot = slotForSigningIn();
  await client.signInAsGuest(name);
  await loadSession(slot);
}

/** Signs a new guest in beside the tab's player, or as that player if there is none. Gives her slot. */
export async function addProfile(name) {
  const slot = activeProfile() ? newSlot() : activeSlot();
  await (activeProfile() ? clientOf(slot) : client).signInAsGuest(name);
  await loadSession(slot);
  dispatchEvent(new Event("profileschange"));
  return slot;
}

export async function signInWithToken(token) {
  const slot = slotForSigningIn();
  await client.signInWithToken(token);
  await loadSession(slot);
}

/**
 * The first code signs the player in. Any others are for matches that began before she replaced
 * them.
 */
export async function signInWithCodes([code, ...older], slot = slotForSigningIn()) {
  const own = client;
  const { id } = await own.recover(code);
  dropGrant(slot);
  await importCodes(older, own);
  await loadSession(slot);
  // A rescue code is shorter, and gives her a new code that she has not seen yet.
  noteCodeKept(code.replace(/[^a-z\d]/gi, "").length === CODE_LENGTH, id);
}

export async function importCodes(codes, own = client) {
  for (const code of codes) await own.importSecret(code);
}

/**
 * After the OIDC provider has sent the player back: "linked", "signed in", or null if it has not.
 */
export async function finishSigningIn() {
  const back = await finishRedirect();
  if (!back) return null;
  if (back.purpose !== "link") {
    keepGrant(slotForSigningIn(), back.grant);
    if (location.hash === "#/account") history.replaceState(null, "", "#/");
    return "signed in";
  }
  await client.linkAccount(back.grant.token);
  return "linked";
}

export const hasKeptCode = async (own = client) => remembered(`codeKept.${(await own.me())?.id}`) === true;

export const noteCodeKept = (isKept, playerId = session().player.id) =>
  remember(`codeKept.${playerId}`, isKept || null);

export async function rename(name) {
  await ask("mutation($name: String!) { renameMe(name: $name) { id } }", { name });
  await loadSession();
}

/**
 * Ends her session. The page forgets the player first, so it doesn't report the ended streams.
 */
async function leaving(leave) {
  const [before, slot] = [session(), activeSlot()];
  noteSession(null);
  try {
    await leave(slot);
  } catch (error) {
    if (slot === activeSlot()) noteSession(before);
    throw error;
  }
  dropGrant(slot);
}

/**
 * For a player who is signed in, since a rescue code ends the session that she has. If the code
 * turns out to be another child's, she stays on the device as a second profile.
 */
export async function signInAgain(code) {
  const hers = remembered(inSlot("session"));
  await leaving((slot) => signInWithCodes([code], slot));
  if (!hers || hers.player.id === session()?.player.id) return;
  const slot = newSlot();
  remember(inSlot("session", slot), hers);
  await loadSession(slot);
  dispatchEvent(new Event("profileschange"));
}

/** Her code leaves the device with her, since the next person at it may be anyone. */
export async function signOut(slot, options) {
  async function leave(own) {
    await own.signOut({ ...options, forgetSecrets: true });
    dropGrant(slot);
    clearSlot(slot);
  }
  await (slot === activeSlot() ? leaving(() => leave(client)) : leave(clientOf(slot)));
}

/** How many of her unfinished matches need her code to go on. */
export async function countSignedMatches(own) {
  const query = `query($status: MatchStatus, $after: String) {
    myMatches(status: $status, after: $after) { nodes { signed } ${PAGE_INFO} } }`;
  const inStatus = (status) =>
    everyNode(async (after) => (await own.request(query, { status, after })).myMatches);
  const matches = await Promise.all(["WAITING", "PLAYING"].map(inStatus));
  return matches.flat().filter(({ signed }) => signed).length;
}

export function deleteMe() {
  noteCodeKept(false);
  return leaving((slot) => client.deleteMe().then(() => forgetNotes(slot)));
}

export function forgetSession() {
  dropGrant(activeSlot());
  forgetNotes(activeSlot());
  noteSession(null);
}

export const endsHerSession = (error) =>
  error instanceof ApiError && (error.code === "UNAUTHENTICATED" || error.reason === "BANNED");
