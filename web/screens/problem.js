// In place of a screen that could not be shown.

import { ask } from "../api/requests.js";
import { h } from "../dom.js";
import { actionButton } from "../parts/forms.js";
import { saveDataButton } from "../parts/own-data.js";
import { othersHere } from "../parts/profiles.js";
import { explained } from "../refusals.js";
import { moment } from "../words.js";
import { signOutIfSure } from "./account/leaving.js";

const PASSING = ["UNAVAILABLE", "RATE_LIMITED", "HISTORY_CHANGED"];
const SOON_MS = 4000;
const LATER_MS = 30_000;

const banDetails = ({ reason, until }) => [
  reason && h("p", `The reason: ${reason}`),
  h("p", until ? `You can play again from ${moment(until)}.` : "No end is set."),
  saveDataButton(),
];

export function problem(page, error) {
  const isPassing = PASSING.includes(error.code) || error.reason === "INTERNAL";
  const isBanned = error.reason === "BANNED";
  if (isPassing || isBanned) setTimeout(page.reopen, isBanned ? LATER_MS : SOON_MS);
  const show = (ban) =>
    page.show(
      "Oh dear",
      h(
        "section.panel.narrow",
        h("h1", "Oh dear"),
        h("p", explained(error)),
        ban && banDetails(ban),
        isPassing && h("p.quiet", "This page keeps trying by itself."),
        isBanned
          ? actionButton("", () => signOutIfSure(page), "Sign out")
          : h("a.button.gold", { href: "#/" }, "Back to the games"),
        isBanned && othersHere(page),
      ),
    );
  show(null);
  // Without a token that still counts, the screen says only that the player is banned.
  if (isBanned) ask("{ myBan { reason until } }").then(({ myBan }) => show(myBan), () => {});
}
