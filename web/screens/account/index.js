// The player's own page.

import { hasKeptCode, noteCodeKept, rename, signInAgain } from "../../api/account.js";
import { client } from "../../api/client.js";
import { startRedirect } from "../../api/oidc.js";
import { isGuest, session } from "../../api/session.js";
import { h } from "../../dom.js";
import { codeField } from "../../parts/code-field.js";
import { actionButton, form } from "../../parts/forms.js";
import { linkField, linkTo } from "../../parts/link-field.js";
import { confirmed, notify } from "../../parts/messages.js";
import { saveDataButton } from "../../parts/own-data.js";
import { qrCode } from "../../parts/qr-code.js";
import { playerReportButton } from "../../parts/reports.js";
import { nameOf } from "../../parts/seats.js";
import { reworded } from "../../refusals.js";
import settings from "../../settings.js";
import { listed, playerTag } from "../../words.js";
import { deviceAddress } from "./device.js";
import { eraseIfSure, signOutIfSure } from "./leaving.js";

const renaming = () =>
  form(
    { class: "row" },
    ({ name }) => rename(name),
    h(
      "label",
      "A new name",
      h("input", { name: "name", required: true, autocomplete: "nickname" }),
    ),
    h("button", "Change my name"),
  );

export async function account(page) {
  const asGuest = await isGuest();
  let isKept = await hasKeptCode();
  let codes = null;
  let isOutdated = false;

  async function showCode() {
    isOutdated = asGuest && !(await client.secretSignsIn());
    codes = isOutdated ? null : await client.exportSecrets();
    draw();
  }

  async function takeCode({ code }) {
    const unknown = "Nobody has that code. Check each letter, and try again.";
    await signInAgain(code).catch(reworded({ NOT_FOUND: unknown }));
    page.reopen();
  }

  const askForCode = () =>
    form(
      { class: "stack" },
      takeCode,
      h(
        "p.task",
        "The code on this device no longer signs you in. Type your newest one, or ask whoever runs this server for a rescue code.",
      ),
      codeField("Your newest code"),
      h("button", "That's my code"),
    );

  function onKept({ target }) {
    noteCodeKept((isKept = target.checked));
    draw();
  }

  async function replaceCode() {
    const consequence = asGuest
      ? "Do this if someone else has seen your code. The old one won't sign you in any more, and your other devices are signed out."
      : "Do this if someone else has seen your code. Your next matches will use the new one.";
    if (!(await confirmed("Make a new code?", consequence, "Yes, a new code"))) return;
    noteCodeKept((isKept = false));
    await client.replaceSecret();
    await showCode();
    notify("This is your new code. Write it down!");
  }

  function shownCode() {
    const link = linkTo(deviceAddress(session().player, asGuest, codes));
    return h(
      "div.invite",
      h("b.code.secret", codes[0]),
      h(
        "label.tick",
        h("input", { type: "checkbox", checked: isKept, onchange: onKept }),
        "I've written it down somewhere safe",
      ),
      h("p", "To play on another device, point its camera at this, or open the link there."),
      qrCode(link, "A QR code to scan"),
      linkField(
        "Link for your other device",
        link,
        "The link is copied. Send it only to yourself!",
      ),
      h("div.row", actionButton("small", replaceCode, "Make a new code")),
    );
  }

  function draw() {
    if (!session()) return;
    const { player, roles } = session();
    page.show(
      "Me",
      h(
        "section.panel.narrow",
        h("h1", nameOf(player), " ", h("small", playerTag(player))),
        roles.length > 0 && h("p", `Your role: ${listed(roles).toLowerCase()}.`),
        settings.renaming && renaming(),
        h("a.button", { href: "#/people" }, "People you've played with"),
        h("hr"),
        h("h2", "Your code"),
        h(
          "p",
          asGuest
            ? "It gets you back in if this browser forgets you, and lets you play on another device. Keep it secret: whoever has it can play as you."
            : "Another device needs it to play on in the matches that you began here. Keep it secret.",
        ),
        isOutdated && askForCode(),
        !isOutdated && (codes ? shownCode() : actionButton("gold", showCode, "Show my code")),
        asGuest &&
          settings.oidc &&
          actionButton("", () => startRedirect("link"), "Join this player to my account"),
        h("hr"),
        h(
          "div.row",
          actionButton("", () => signOutIfSure(page), "Sign out"),
          actionButton("", () => signOutIfSure(page, { everywhere: true }), "Sign out everywhere"),
        ),
        h("hr"),
        h("h2", "Your luck"),
        h("p", "See your rolls and spins beside what fair dice give, and how often you win."),
        playerReportButton(player.id, "", "Download a report on my matches"),
        h("hr"),
        h("h2", "Your data"),
        h(
          "p",
          "“Delete me” erases your name and all that you wrote. Your moves stay, without a name, so that the others can still check their matches.",
        ),
        h(
          "div.row",
          saveDataButton(),
          actionButton("danger", () => eraseIfSure(page), "Delete me"),
        ),
        h("small", "If you ask for help, give this number: ", h("span.code", player.id)),
      ),
    );
  }

  addEventListener("sessionchange", draw, { signal: page.signal });
  draw();
}
