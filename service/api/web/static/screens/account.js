import { deleteMe, signInWithToken, signOut } from "../api/account.js";
import { session } from "../api/session.js";
import { h } from "../dom.js";
import { actionButton, form } from "../parts/forms.js";
import { clearNotice, confirmed, notify } from "../parts/messages.js";
import { nameField, signInIfNew } from "../parts/sign-in.js";

/** Stands in for any screen that needs a player, and then gives way to it. */
export function signIn(page) {
  const andGoOn = (action) => async (fields) => {
    await action(fields);
    clearNotice();
    if (location.hash === "#/account") page.go("#/");
    else page.reopen();
  };
  const withToken = ({ token }) => signInWithToken(token.trim().replace(/^Bearer\s+/i, ""));
  const tokenField = h("input", {
    name: "token",
    type: "text",
    required: true,
    autocomplete: "off",
    spellcheck: "false",
    pattern: "\\s*[!-~][ -~]*\\s*",
    title: "A token is one long line of plain letters, digits and marks.",
  });
  page.show(
    "Sign in",
    h(
      "section.panel.narrow",
      h("h1", "Who's there?"),
      form(
        { class: "stack" },
        andGoOn(signInIfNew),
        nameField(),
        h("button.gold", "Play as a guest"),
      ),
      h("hr"),
      form(
        { class: "stack" },
        andGoOn(withToken),
        h(
          "p",
          "Referees, and players on a server without guests, get a token from whoever runs it.",
        ),
        h("label", "Token", tokenField),
        h("button", "Sign in with the token"),
      ),
    ),
  );
}

export function account(page) {
  const { player, roles, renewAt } = session();

  async function leave() {
    const warning = "A guest can't sign in again, so you would lose your place in your matches.";
    if (renewAt && !(await confirmed("Sign out?", warning, "Yes, sign out"))) return;
    signOut();
    page.reopen();
  }

  async function erase() {
    const warning =
      "Your name, your words and your receipts are erased for good. This can't be undone.";
    if (!(await confirmed("Delete you from this server?", warning, "Yes, delete me"))) return;
    await deleteMe();
    page.reopen();
    notify("Your name and your words are erased.");
  }

  page.show(
    "Me",
    h(
      "section.panel.narrow",
      h("h1", h("bdi", player.name ?? "Me")),
      h(
        "p",
        renewAt ? "You are a guest. This browser remembers you." : "You signed in with a token.",
      ),
      roles.length > 0 && h("p", `Roles: ${roles.join(", ").toLowerCase()}`),
      h("small", "Player id: ", h("span.code", player.id)),
      h("div.row", actionButton("", leave, "Sign out")),
      h("hr"),
      h(
        "p",
        "“Delete me” erases your name and all that you wrote. Your moves stay, without a name, so that the others can still check their matches.",
      ),
      h("div.row", actionButton("danger", erase, "Delete me")),
    ),
  );
}
