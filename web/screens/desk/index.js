// The officials' desk. Each role gets the parts that it may use.

import { myPowers } from "../../api/roles.js";
import { h } from "../../dom.js";
import { Mishap } from "../../refusals.js";
import { openDisputes } from "./disputes.js";
import { findMatch } from "./matches.js";
import { playerFile } from "./player.js";
import { findPlayer } from "./players.js";

const PARTS = [
  { name: "disputes", label: "Disputes", power: "hearDisputes", screen: openDisputes },
  { name: "players", label: "Players", power: "findPlayers", screen: findPlayer },
  { name: "matches", label: "Matches", power: "findMatches", screen: findMatch },
];

export async function desk(page, name = "", playerId = "") {
  const powers = await myPowers();
  const parts = PARTS.filter(({ power }) => powers[power]);
  const part = name ? parts.find((part) => part.name === name) : parts[0];
  if (!part) throw new Mishap("This is only for officials whose job it is.");
  const title = powers.hearDisputes ? "Referee's desk" : "Official's desk";
  const tab = ({ name, label }) =>
    h("a.button.small", { href: `#/desk/${name}`, "aria-current": name === part.name && "page" }, label);
  const show = (...content) =>
    page.show(
      title,
      h(
        "section.panel.narrow.desk",
        h("h1", title),
        parts.length > 1 && h("nav.tabs", { "aria-label": "Desk" }, parts.map(tab)),
        content,
      ),
    );
  const screen = part.name === "players" && playerId ? playerFile : part.screen;
  await screen({ ...page, show }, powers, playerId);
}
