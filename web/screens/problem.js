// In place of a screen that could not be shown.

import { h } from "../dom.js";
import { actionButton } from "../parts/forms.js";
import { explained } from "../refusals.js";
import { signOutIfSure } from "./account/leaving.js";

const PASSING = ["UNAVAILABLE", "RATE_LIMITED", "HISTORY_CHANGED"];
const SOON_MS = 4000;
const LATER_MS = 30_000;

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
      isPassing && h("p.quiet", "This page keeps trying by itself."),
      isBanned
        ? actionButton("", () => signOutIfSure(page), "Sign out")
        : h("a.button.gold", { href: "#/" }, "Back to the games"),
    ),
  );
}
