// Signing in and out, and the player's code.

import { ApiError, client } from "./client.js";
import { dropGrant, finishRedirect, keepGrant } from "./oidc.js";
import { remember, remembered } from "./remembered.js";
import { ask, everyNode, PAGE_INFO } from "./requests.js";
import { loadSession, noteSession, session } from "./session.js";

const CODE_LENGTH = 28;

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
  // A rescue code is shorter, and gives her a new code that she has not seen yet.
  noteCodeKept(code.replace(/[^a-z\d]/gi, "").length === CODE_LENGTH);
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
  await client.linkAccount(back.grant.token);
  return "linked";
}

export const hasKeptCode = async () => remembered(`codeKept.${(await client.me())?.id}`) === true;

export const noteCodeKept = (isKept) => remember(`codeKept.${session().player.id}`, isKept || null);

export async function rename(name) {
  await ask("mutation($name: String!) { renameMe(name: $name) { id } }", { name });
  await loadSession();
}

/**
 * Ends her session. The page forgets the player first, so it doesn't report the ended streams.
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

/** For a player who is signed in, since a rescue code ends the session that she has. */
export const signInAgain = (code) => leaving(() => signInWithCodes([code]));

/** Her code leaves the device with her, since the next person at it may be anyone. */
export const signOut = (options) =>
  leaving(() => client.signOut({ ...options, forgetSecrets: true }));

/** How many of her unfinished matches need her code to go on. */
export async function countSignedMatches() {
  const query = `query($status: MatchStatus, $after: String) {
    myMatches(status: $status, after: $after) { nodes { signed } ${PAGE_INFO} } }`;
  const inStatus = (status) =>
    everyNode(async (after) => (await ask(query, { status, after })).myMatches);
  const matches = await Promise.all(["WAITING", "PLAYING"].map(inStatus));
  return matches.flat().filter(({ signed }) => signed).length;
}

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
