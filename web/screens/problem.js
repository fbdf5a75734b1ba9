// In place of a screen that could not be shown.

import { ask } from "../api/requests.js";
import { h } from "../dom.js";
import { actionButton } from "../parts/forms.js";
import { saveDataButton } from "../parts/own-data.js";
import { explained } from "../refusals.js";
import { moment } from "../words.js";
import { signOutIfSure } from "./account/leaving.js";

const PASSING = ["UNAVAILABLE", "RATE_LIMITED", "HISTORY_CHANGED"];
const SOON_MS = 4000;
const LATER_MS = 30_000;

function banDetails() {
  const details = h("div");
  const show = ({ myBan }) =>
    myBan &&
    details.append(
      h("p", `The reason: ${myBan.reason ?? "none is kept"}`),
      h("p", myBan.until ? `You can play again from ${moment(myBan.until)}.` : "No end is set."),
      saveDataButton(),
    );
  // Without a token that still counts, the screen says only that the player is banned.
  ask("{ myBan { reason until } }").then(show, () => {});
  return details;
}

export function problem(page, error) {
  const isPassing = PASSING.includes(error.code) || error.reason === "INTERNAL";
  const isBanned = error.reason === "BANNED";
  if (isPassing || isBanned) setTimeout(page.reopen, isBanned ? LATER_MS : SOON_MS);
  page.show(
    "Oh dear",
    h(
      "section.panel.narrow",
      h("h1", "Oh dear"),
      h("p", explained(error)),
      isBanned && banDetails(),
      isPassing && h("p.quiet", "This page keeps trying by itself."),
      isBanned
        ? actionButton("", () => signOutIfSure(page), "Sign out")
        : h("a.button.gold", { href: "#/" }, "Back to the games"),
    ),
  );
}
