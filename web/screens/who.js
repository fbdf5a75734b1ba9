// "Who's playing?": choosing, adding and removing the device's profiles.

import { switchTo } from "../api/account.js";
import { profiles } from "../api/profiles.js";
import { activeSlot, newSlot } from "../api/slots.js";
import { h } from "../dom.js";
import { actionButton } from "../parts/forms.js";
import { addingAChild, badgeAndName, profileButton } from "../parts/profiles.js";
import settings from "../settings.js";
import { removeIfSure } from "./account/leaving.js";

export function who(page) {
  function signInBeside() {
    switchTo(newSlot());
    page.go("#/account");
  }

  const choice = (profile) => profileButton(page, profile, profile.slot === activeSlot() ? "gold" : "");

  const removal = (profile) =>
    actionButton("small", () => removeIfSure(page, profile), "Remove ", badgeAndName(profile));

  function draw() {
    const all = profiles();
    page.show(
      "Who's playing?",
      h(
        "section.panel.narrow",
        h("h1", "Who's playing?"),
        h("div.profiles", all.map(choice)),
        addingAChild(),
        settings.guests && h("div.row", actionButton("small", signInBeside, "Add someone who has played before")),
        all.length > 0 &&
          h("details", h("summary", "Take someone off this device"), h("div.row", all.map(removal))),
      ),
    );
  }

  addEventListener("profileschange", draw, { signal: page.signal });
  draw();
}
