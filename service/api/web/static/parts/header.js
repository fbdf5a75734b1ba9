import { isReconnecting } from "../api/connection.js";
import { isReferee, session } from "../api/session.js";
import { crown, icon } from "../art/shapes.js";
import { h, render } from "../dom.js";

const link = (href, ...content) =>
  h("a", { href, "aria-current": location.hash.startsWith(href) && "page" }, content);

export function drawHeader() {
  const player = session()?.player;
  render(
    document.getElementById("header"),
    h("a.brand", { href: "#/" }, icon(18, crown()), "Fairtable"),
    h("div", { role: "status" }, isReconnecting() && h("span.reconnecting", "Reconnecting…")),
    h(
      "nav",
      isReferee() && link("#/desk", "Referee's desk"),
      link("#/leaderboard", "Leaderboard"),
      link("#/account", player ? h("bdi", player.name ?? "Me") : "Sign in"),
    ),
  );
}
