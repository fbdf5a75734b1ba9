// Signing in with the operator's OIDC provider: the authorization code flow, with PKCE.

import { Mishap } from "../refusals.js";
import settings from "../settings.js";
import { ApiError } from "../vendor/fairtable-client.js";
import { remember, remembered } from "./remembered.js";
import { inSlot } from "./slots.js";

const { oidc } = settings;
const ATTEMPT = "fairtable.attempt";
const HERE = location.origin + location.pathname;
/** How much shorter a token may last than it says. Entra backdates `iat` by five minutes. */
const DOUBT_MS = 330_000;
const RETRY_SECONDS = 5;
const LONGEST_RETRY_SECONDS = 300;
/** How much older than the request a new sign-in may look, given rounding and the provider's clocks. */
const SLACK_SECONDS = 3;
const FAILED = "Signing in didn't work. Please try again.";
const AWAY = "The sign-in service can't be reached. Please try again in a moment.";
const LAST_PLAYER =
  "The sign-in service still has the last player signed in. Sign out there, and then try again.";

const badSetup = (cause) =>
  new Mishap(`Signing in this way isn't set up right. Please tell whoever runs this site: ${cause}`);

const base64url = (bytes) =>
  btoa(String.fromCharCode(...new Uint8Array(bytes)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

const random = () => base64url(crypto.getRandomValues(new Uint8Array(32)));

function claimsOf(token) {
  try {
    return JSON.parse(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/")));
  } catch {
    return {};
  }
}

/**
 * The provider's answer, which has an `error` if it refuses. If the provider is away or busy, or
 * something else answers for it, the answer is `{ isAway, retrySeconds }`.
 */
async function answerOf(url, request) {
  let response;
  try {
    response = await fetch(url, { ...request, signal: AbortSignal.timeout(20_000) });
    const answer = await response.json();
    const isRefusal =
      [400, 401, 403].includes(response.status) &&
      answer.error &&
      !["temporarily_unavailable", "server_error", "slow_down"].includes(answer.error);
    if (answer && (response.ok || isRefusal)) return answer;
  } catch {
    // It is away, as it is with any other status.
  }
  const asked = Number(response?.headers.get("retry-after")) || RETRY_SECONDS;
  return { isAway: true, retrySeconds: Math.min(asked, LONGEST_RETRY_SECONDS) };
}

const tokensFor = (tokenUrl, grant) =>
  answerOf(tokenUrl, {
    method: "POST",
    body: new URLSearchParams({ ...grant, client_id: oidc.clientId }),
  });

/** A token is refreshed halfway through its life, which leaves time to wait for a busy provider. */
function grantOf(tokens, tokenUrl, refreshToken) {
  const token = tokens[oidc.bearer];
  const { iat, exp } = claimsOf(token);
  // Only spans of time are used, since this device's clock may be wrong.
  const lastsMs = 1000 * Math.min(exp - iat || Infinity, Number(tokens.expires_in) || 3600);
  return {
    token,
    renewAt: Date.now() + lastsMs / 2,
    lapsesAt: Date.now() + lastsMs - DOUBT_MS,
    tokenUrl,
    refreshToken: tokens.refresh_token ?? refreshToken,
  };
}

/** Leaves for the provider. `purpose` comes back from `finishRedirect`. */
export async function startRedirect(purpose) {
  if (!crypto.subtle) throw new Mishap("Signing in this way needs a secure (https) address.");
  const found = await answerOf(
    `${oidc.issuer.replace(/\/$/, "")}/.well-known/openid-configuration`,
  );
  if (found.isAway) throw new Mishap(AWAY);
  if (found.issuer !== oidc.issuer)
    throw badSetup("the provider calls itself by another name than FAIRTABLE_OIDC_ISSUER.");
  const [state, nonce, verifier] = [random(), random(), random()];
  const tokenUrl = oidc.tokenUrl ?? found.token_endpoint;
  if (!oidc.tokenUrl && new URL(tokenUrl).origin !== new URL(oidc.issuer).origin)
    throw badSetup("the token endpoint is on another host, so FAIRTABLE_OIDC_TOKEN_URL is needed.");
  // On a shared device, the provider may still know whoever signed in here before.
  const anewSince = remembered("signedOut") ? Date.now() : null;
  const attempt = { state, nonce, verifier, tokenUrl, purpose, anewSince, address: location.hash };
  sessionStorage.setItem(ATTEMPT, JSON.stringify(attempt));
  const challenge = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
  const request = {
    response_type: "code",
    client_id: oidc.clientId,
    redirect_uri: HERE,
    scope: oidc.scope,
    state,
    nonce,
    code_challenge: base64url(challenge),
    code_challenge_method: "S256",
    // Without this, Auth0 gives an access token that only it can read.
    ...(oidc.bearer === "access_token" && { audience: oidc.audience }),
    ...(anewSince && { prompt: "login", max_age: 0 }),
  };
  const url = new URL(found.authorization_endpoint);
  // Cognito's classic page ignores `prompt`. Its /logout ends the session, and then signs in.
  if (anewSince && /\bcognito-idp\./.test(new URL(oidc.issuer).hostname)) url.pathname = "/logout";
  for (const [name, value] of Object.entries(request)) url.searchParams.set(name, value);
  location.assign(url);
}

/** `{ grant, purpose }` if the provider has just sent the player back, or else null. */
export async function finishRedirect() {
  const answer = new URLSearchParams(location.search);
  if (!oidc || !answer.has("state")) return null;
  const attempt = JSON.parse(sessionStorage.getItem(ATTEMPT));
  sessionStorage.removeItem(ATTEMPT);
  history.replaceState(null, "", HERE + (attempt?.address ?? ""));
  const isOurs =
    answer.get("state") === attempt?.state && (answer.get("iss") ?? oidc.issuer) === oidc.issuer;
  if (!isOurs || !answer.has("code")) throw new Mishap(FAILED);
  const tokens = await tokensFor(attempt.tokenUrl, {
    grant_type: "authorization_code",
    code: answer.get("code"),
    redirect_uri: HERE,
    code_verifier: attempt.verifier,
  });
  remember("signedOut", true); // The provider now has a session here, whatever becomes of this one.
  requireUsable(tokens, attempt);
  return { grant: grantOf(tokens, attempt.tokenUrl), purpose: attempt.purpose };
}

function requireUsable(tokens, { nonce, anewSince }) {
  if (tokens.isAway) throw new Mishap(AWAY);
  if (tokens.error === "invalid_client" || /client.secret/i.test(tokens.error_description))
    throw badSetup("the provider wants a client secret, but this page must be a public client.");
  const claims = claimsOf(tokens.id_token);
  if (!tokens[oidc.bearer] || claims.nonce !== nonce) throw new Mishap(FAILED);
  if (!claimsOf(tokens[oidc.bearer]).iss)
    throw badSetup("the access token is no JWT. Add the client's id to FAIRTABLE_OIDC_AUDIENCE.");
  const waited = (Date.now() - anewSince) / 1000;
  if (anewSince && claims.iat - claims.auth_time > waited + SLACK_SECONDS)
    throw new Mishap(LAST_PLAYER);
}

const grantIn = (slot) => remembered(inSlot("grant", slot));

export const keepGrant = (slot, grant) => remember(inSlot("grant", slot), grant);

export const hasGrant = (slot) => Boolean(oidc && grantIn(slot));

export function dropGrant(slot) {
  if (hasGrant(slot)) remember("signedOut", true);
  keepGrant(slot, null);
}

/**
 * The player's token, refreshed if it is due. A refresh token may count only once, so tabs take
 * turns.
 */
export const currentToken = (slot) =>
  navigator.locks.request("fairtable.grant", async () => {
    const kept = grantIn(slot) ?? {};
    if (kept.refreshToken && Date.now() >= Math.max(kept.renewAt, kept.retryAt ?? 0))
      await refresh(slot, kept);
    const { token, retryAt, lapsesAt = 0 } = grantIn(slot) ?? {};
    if (!retryAt || Date.now() < lapsesAt) return token;
    // The server would refuse the token, and that would sign the player out.
    const retryAfter = Math.max(0, retryAt - Date.now()) / 1000;
    throw new ApiError({ message: AWAY, extensions: { code: "UNAVAILABLE", retryAfter } });
  });

async function refresh(slot, kept) {
  const { token, tokenUrl, refreshToken } = kept;
  const grant = { grant_type: "refresh_token", refresh_token: refreshToken };
  const tokens = await tokensFor(tokenUrl, grant);
  if (grantIn(slot)?.token !== token) return; // The player signed out meanwhile.
  if (tokens.isAway) keepGrant(slot, { ...kept, retryAt: Date.now() + 1000 * tokens.retrySeconds });
  else keepGrant(slot, tokens[oidc.bearer] ? grantOf(tokens, tokenUrl, refreshToken) : { token });
}
