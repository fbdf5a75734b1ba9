import { isReconnecting } from "../api/connection.js";
import { activeProfile, otherProfiles } from "../api/profiles.js";
import { isReferee, session } from "../api/session.js";
import { badgeOf } from "../art/badges.js";
import { crown, icon } from "../art/shapes.js";
import { h, render } from "../dom.js";
import { speechSwitch } from "./read-aloud.js";
import { nameOf } from "./seats.js";

const link = (href, ...content) =>
  h("a", { href, "aria-current": location.hash.startsWith(href) && "page" }, content);

/** Signing in from an invite link comes back to that link. */
export function signInAddress() {
  const [invitation] = location.hash.match(/^#\/join\/[^/]+/) ?? [];
  return invitation ? `${invitation}/sign-in` : "#/account";
}

export function drawHeader() {
  const { player, roles = [] } = session() ?? {};
  const profile = otherProfiles().length > 0 && activeProfile();
  render(
    document.getElementById("header"),
    h("a.brand", { href: "#/" }, icon(18, crown()), h("span", "Fairtable")),
    h("div", { role: "status" }, isReconnecting() && h("span.reconnecting", "Reconnecting…")),
    h(
      "nav",
      roles.length > 0 && link("#/desk", isReferee() ? "Referee's desk" : "Desk"),
      link("#/leaderboard", "Leaderboard"),
      player ? link("#/account", profile && badgeOf(profile), nameOf(player)) : link(signInAddress(), "Sign in"),
    ),
    speechSwitch(),
  );
}

for (const type of ["speechchange", "profileschange"]) addEventListener(type, drawHeader);
