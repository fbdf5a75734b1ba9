// Stands in for any screen that needs a player, and then gives way to it.

import { signInWithCodes, signInWithToken } from "../../api/account.js";
import { startRedirect } from "../../api/oidc.js";
import { h } from "../../dom.js";
import { codeField } from "../../parts/code-field.js";
import { actionButton, form } from "../../parts/forms.js";
import { clearNotice } from "../../parts/messages.js";
import { othersHere } from "../../parts/profiles.js";
import { nameField, signInIfNew } from "../../parts/sign-in.js";
import { reworded } from "../../refusals.js";
import settings from "../../settings.js";

const withCode = ({ code }) =>
  signInWithCodes([code]).catch(
    reworded({ NOT_FOUND: "Nobody has that code. Check each letter, and try again." }),
  );

const withToken = ({ token }) =>
  signInWithToken(token.trim().replace(/^Bearer\s+/i, "")).catch(
    reworded({ UNAUTHENTICATED: "That token doesn't work. It may be cut short, or too old." }),
  );

const tokenField = h("input", {
  name: "token",
  type: "text",
  required: true,
  autocomplete: "off",
  spellcheck: "false",
  pattern: "\\s*[!-~][ -~]*\\s*",
  title: "A token is one long line of plain letters, digits and marks.",
});

export function signIn(page) {
  const { guests, oidc } = settings;

  function way(action, ...content) {
    async function submit(fields) {
      await action(fields);
      clearNotice();
      if (location.hash === "#/account") page.go("#/");
      else page.reopen();
    }
    return form({ class: "stack" }, submit, content);
  }

  page.show(
    "Sign in",
    h(
      "section.panel.narrow",
      h("h1", "Who's there?"),
      othersHere(page),
      oidc && actionButton("gold", () => startRedirect("sign in"), "Sign in with your account"),
      guests && [
        way(signInIfNew, nameField(), h("button", { class: !oidc && "gold" }, "Play as a guest")),
        h("hr"),
        way(withCode, codeField("Played before? Type your code"), h("button", "That's my code")),
      ],
      (guests || oidc) && h("hr"),
      way(
        withToken,
        h("small", "Referees, and some players, get a token from whoever runs this server."),
        h("label", "Token", tokenField),
        h("button", "Sign in with the token"),
      ),
    ),
  );
}
