// Finding a player.

import { PAGE_INFO, ask } from "../../api/requests.js";
import { h } from "../../dom.js";
import { keepFresh } from "../../parts/freshness.js";
import { nameOf } from "../../parts/seats.js";
import { playerTag } from "../../words.js";
import { freshList } from "./list.js";
import { idIn, keepSearch, lastSearch, searchForm } from "./search.js";

const NAMED = `query($name: String!, $after: String) {
  players(name: $name, first: 20, after: $after) { ${PAGE_INFO} nodes { id name tag isBot } } }`;

const row = (player) =>
  h(
    "li",
    { key: player.id },
    h("a", { href: `#/desk/players/${player.id}` }, h("b", nameOf(player)), h("span.tag", playerTag(player))),
  );

export async function findPlayer(page) {
  let found = null;

  async function search({ name }) {
    if (idIn(name)) return page.go(`#/desk/players/${idIn(name)}`);
    found = await freshList(async (after) => (await ask(NAMED, { name, after })).players, draw);
    keepSearch("players", { name });
    draw();
  }

  function draw() {
    const rows = found?.nodes().map(row);
    page.show(
      searchForm("players", search, h("label", "A player's name, tag or id", h("input", { name: "name", required: true }))),
      rows?.length > 0 && h("ul.matches", rows),
      h("p", { role: "status" }, rows?.length === 0 && "Nobody was found. Try the start of the name."),
      found?.moreButton(),
    );
  }

  draw();
  keepFresh(() => found?.refresh(), page.signal);
  if (lastSearch("players").name) await search(lastSearch("players"));
}
