// Signing in and out, and the player's code.

import { ApiError, client } from "./client.js";
import { dropGrant, finishRedirect, keepGrant } from "./oidc.js";
import { remember, remembered } from "./remembered.js";
import { ask } from "./requests.js";
import { loadSession, noteSession, session } from "./session.js";

export async function signInAsGuest(name) {
  await client.signInAsGuest(name);
  await loadSession();
}

export async function signInWithToken(token) {
  await client.signInWithToken(token);
  await loadSession();
}

/**
 * The first code signs the player in. Any others are for matches that began before she replaced
 * them.
 */
export async function signInWithCodes([code, ...older]) {
  await client.recover(code);
  dropGrant();
  await importCodes(older);
  await loadSession();
  noteCodeKept(true);
}

export async function importCodes(codes) {
  for (const code of codes) await client.importSecret(code);
}

/**
 * After the OIDC provider has sent the player back: "linked", "signed in", or null if it has not.
 */
export async function finishSigningIn() {
  const back = await finishRedirect();
  if (!back) return null;
  if (back.purpose !== "link") {
    keepGrant(back.grant);
    if (location.hash === "#/account") history.replaceState(null, "", "#/");
    return "signed in";
  }
  const query = "mutation($token: String!) { linkAccount(oidcToken: $token) { id } }";
  await ask(query, { token: back.grant.token });
  return "linked";
}

export const hasKeptCode = async () => remembered(`codeKept.${(await client.me())?.id}`) === true;

export const noteCodeKept = (isKept) => remember(`codeKept.${session().player.id}`, isKept || null);

export async function rename(name) {
  await ask("mutation($name: String!) { renameMe(name: $name) { id } }", { name });
  await loadSession();
}

/**
 * Signs out or erases. The page forgets the player first, so it doesn't report the ended streams.
 */
async function leaving(leave) {
  const before = session();
  noteSession(null);
  try {
    await leave();
  } catch (error) {
    noteSession(before);
    throw error;
  }
  dropGrant();
}

export const signOut = (options) => leaving(() => client.signOut(options));

export function deleteMe() {
  noteCodeKept(false);
  return leaving(() => client.deleteMe());
}

export function forgetSession() {
  dropGrant();
  noteSession(null);
}

export const endsHerSession = (error) =>
  error instanceof ApiError && (error.code === "UNAUTHENTICATED" || error.reason === "BANNED");
