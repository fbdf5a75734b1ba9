// Signing in with the operator's OIDC provider: the authorization code flow, with PKCE.

import { Mishap } from "../refusals.js";
import settings from "../settings.js";
import { remember, remembered } from "./remembered.js";

const { oidc } = settings;
const ATTEMPT = "fairtable.attempt";
const HERE = location.origin + location.pathname;
const EARLY_MS = 30_000;
const FAILED = "Signing in didn't work. Please try again.";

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

/** The provider's JSON answer to a request, or null if it refuses. */
async function answerOf(url, request) {
  try {
    const response = await fetch(url, { ...request, signal: AbortSignal.timeout(20_000) });
    if (response.status < 500) return response.ok ? await response.json() : null;
  } catch {
    // It is away, as it is with a status of 500 or more.
  }
  const away = new Mishap("The sign-in service can't be reached. Please try again in a moment.");
  throw Object.assign(away, { code: "UNAVAILABLE" });
}

const tokensFor = (tokenUrl, grant) =>
  answerOf(tokenUrl, {
    method: "POST",
    body: new URLSearchParams({ ...grant, client_id: oidc.clientId }),
  });

function grantOf(tokens, tokenUrl, refreshToken) {
  const token = tokens[oidc.bearer];
  const { iat, exp } = claimsOf(token);
  const lastsMs = 1000 * (exp - iat || tokens.expires_in); // This device's clock may be wrong.
  const renewAt = Date.now() + Math.max(lastsMs - EARLY_MS, lastsMs / 2);
  return { token, renewAt, tokenUrl, refreshToken: tokens.refresh_token ?? refreshToken };
}

/** Leaves for the provider. `purpose` comes back from `finishRedirect`. */
export async function startRedirect(purpose) {
  if (!crypto.subtle) throw new Mishap("Signing in this way needs a secure (https) address.");
  const found = await answerOf(
    `${oidc.issuer.replace(/\/$/, "")}/.well-known/openid-configuration`,
  );
  if (found?.issuer !== oidc.issuer) throw new Mishap(FAILED);
  const [state, nonce, verifier] = [random(), random(), random()];
  const tokenUrl = oidc.tokenUrl ?? found.token_endpoint;
  const attempt = { state, nonce, verifier, tokenUrl, purpose, address: location.hash };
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
    // On a shared device, the provider may still know whoever signed out here.
    ...(remembered("signedOut") && { prompt: "login" }),
  };
  const url = new URL(found.authorization_endpoint);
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
  if (!tokens?.[oidc.bearer] || claimsOf(tokens.id_token).nonce !== attempt.nonce)
    throw new Mishap(FAILED);
  remember("signedOut", null);
  return { grant: grantOf(tokens, attempt.tokenUrl), purpose: attempt.purpose };
}

export const keepGrant = (grant) => remember("grant", grant);

export const hasGrant = () => Boolean(oidc && remembered("grant"));

export function dropGrant() {
  if (hasGrant()) remember("signedOut", true);
  keepGrant(null);
}

/**
 * The player's token, refreshed if it is due. A refresh token may count only once, so tabs take
 * turns.
 */
export const currentToken = () =>
  navigator.locks.request("fairtable.grant", async () => {
    const { token, renewAt, tokenUrl, refreshToken } = remembered("grant") ?? {};
    if (!refreshToken || Date.now() < renewAt) return token;
    const grant = { grant_type: "refresh_token", refresh_token: refreshToken };
    const tokens = await tokensFor(tokenUrl, grant);
    if (!hasGrant()) return undefined; // She signed out meanwhile.
    keepGrant(tokens?.[oidc.bearer] ? grantOf(tokens, tokenUrl, refreshToken) : { token });
    return remembered("grant").token;
  });
