import { ApiError } from "./connection.js";
import { forgetKeepsakes } from "./keepsakes.js";
import { ask, now } from "./requests.js";
import { saveSession, session } from "./session.js";

const CREDENTIALS = "token expiresAt player { id name }";
const DAY_MS = 86_400_000;
const RETRY_MS = 60_000;

function keepGuest({ token, expiresAt, player }) {
  const renewAt = Date.now() + Math.min((Date.parse(expiresAt) - now()) / 3, DAY_MS);
  saveSession({ token, player, roles: [], renewAt });
}

export async function signInAsGuest(name) {
  const query = `mutation($name: String!) { createGuest(name: $name) { ${CREDENTIALS} } }`;
  keepGuest((await ask(query, { name }, null)).createGuest);
}

export async function signInWithToken(token) {
  const { me, myRoles } = await ask("{ me { id name } myRoles }", {}, token);
  saveSession({ token, player: me, roles: myRoles });
}

let isRenewing = false;

export async function renewIfDue() {
  const { renewAt, token } = session() ?? {};
  if (!renewAt || renewAt > Date.now() || isRenewing) return;
  isRenewing = true;
  try {
    const { renewToken } = await ask(`mutation { renewToken { ${CREDENTIALS} } }`);
    if (session()?.token === token) keepGuest(renewToken);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (session()?.token === token) saveSession({ ...session(), renewAt: Date.now() + RETRY_MS });
  } finally {
    isRenewing = false;
  }
}

export const signOut = () => saveSession(null);

export async function deleteMe() {
  await ask("mutation { deleteMe { erasedAt } }");
  await forgetKeepsakes();
  signOut();
}
