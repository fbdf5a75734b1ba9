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

/** Makes this tab the child's, and then shows her the games, or the screen that she came for. */
function choose(page, { slot }) {
  forgetMessages();
  switchTo(slot);
  if (["#/who", "#/account"].includes(location.hash)) page.go("#/");
  else page.reopen();
}

export const profileButton = (page, profile, look = "") =>
  actionButton(`profile ${look}`, () => choose(page, profile), badgeAndName(profile));

/** Small buttons for the device's other children, on a screen that has little room. */
export const waysToSwitch = (page) =>
  otherProfiles().length > 0 &&
  h(
    "div.row",
    otherProfiles().map((one) => actionButton("small", () => choose(page, one), "I'm ", badgeAndName(one))),
  );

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
