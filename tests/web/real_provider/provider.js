// Runs oidc-provider with one public client, and a sign-in form that takes any name.

import { generateKeyPairSync } from "node:crypto";
import { text } from "node:stream/consumers";

import Provider from "oidc-provider";

const [issuer, page, clientId, audience] = process.argv.slice(2);
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const RESOURCE = "urn:fairtable";
const FORM = `<!doctype html><link rel="icon" href="data:,"><form method="post">
  <label>Account <input name="account"></label><button>Go on</button></form>`;

const provider = new Provider(issuer, {
  clients: [
    {
      client_id: clientId,
      token_endpoint_auth_method: "none",
      grant_types: ["authorization_code", "refresh_token"],
      redirect_uris: [`${page}/`],
    },
  ],
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  cookies: { keys: ["only for this test"] },
  claims: { openid: ["sub"], profile: ["name"] },
  conformIdTokenClaims: false,
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, name: sub }) }),
  extraTokenClaims: (_, token) => ({ name: token.accountId }),
  clientBasedCORS: (_, origin) => origin === page,
  issueRefreshToken: () => true,
  features: {
    devInteractions: { enabled: false },
    resourceIndicators: {
      defaultResource: () => RESOURCE,
      useGrantedResource: () => true,
      getResourceServerInfo: () => ({ scope: "", audience, accessTokenFormat: "jwt" }),
    },
  },
});

provider.use(async (context, next) => {
  if (!context.path.startsWith("/interaction/")) return next();
  const { req, res } = context;
  const { prompt, session } = await provider.interactionDetails(req, res);
  if (prompt.name === "login" && context.method === "GET") return (context.body = FORM);
  const result = {};
  if (prompt.name === "login") {
    result.login = { accountId: new URLSearchParams(await text(req)).get("account") };
  } else {
    const grant = new provider.Grant({ accountId: session.accountId, clientId });
    grant.addOIDCScope("openid profile");
    result.consent = { grantId: await grant.save() };
  }
  context.status = 303;
  context.redirect(await provider.interactionResult(req, res, result));
});

provider.listen(new URL(issuer).port, "127.0.0.1", () => console.log("Listening"));
