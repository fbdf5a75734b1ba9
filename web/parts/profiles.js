// The device's children, as things to tap.

import { addProfile, switchTo } from "../api/account.js";
import { otherProfiles } from "../api/profiles.js";
import { badgeOf } from "../art/badges.js";
import { h } from "../dom.js";
import settings from "../settings.js";
import { actionButton, form } from "./forms.js";
import { forgetMessages } from "./messages.js";
import { nameOf } from "./seats.js";

export const badgeAndName = (profile) => [badgeOf(profile), nameOf(profile.player)];

/** A button that makes this tab the child's, and then shows her the games. */
export function profileButton(page, profile, look = "") {
  function choose() {
    forgetMessages();
    switchTo(profile.slot);
    if (["#/who", "#/account"].includes(location.hash)) page.go("#/");
    else page.reopen();
  }
  return actionButton(`profile ${look}`, choose, badgeAndName(profile));
}

/** For a screen on which the tab has no player, or one who can't play. */
export const othersHere = (page) =>
  otherProfiles().length > 0 &&
  h(
    "div.profiles",
    { role: "group", "aria-label": "Who's playing?" },
    otherProfiles().map((profile) => profileButton(page, profile)),
  );

/** The form that adds a child, where guests may play. */
export const addingAChild = (onAdded = () => {}) =>
  settings.guests &&
  form(
    { class: "row" },
    async ({ name }) => onAdded(await addProfile(name)),
    h(
      "label",
      "Another child's name",
      h("input", { name: "name", required: true, autocomplete: "off", placeholder: "A nickname will do" }),
    ),
    h("button", "Add"),
  );
