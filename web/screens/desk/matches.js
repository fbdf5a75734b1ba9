// Finding a match. Its replay has the rulings.

import { PAGE_INFO, ask } from "../../api/requests.js";
import { h } from "../../dom.js";
import { select } from "../../parts/forms.js";
import { keepFresh } from "../../parts/freshness.js";
import { listed, moment, playerName } from "../../words.js";
import { freshList } from "./list.js";
import { idIn, keepSearch, lastSearch, searchForm } from "./search.js";

const MATCHES = `query($filter: MatchFilter, $after: String) {
  matches(filter: $filter, first: 20, after: $after) { ${PAGE_INFO} nodes {
    matchId status damaged voided createdAt group reference game { name } seats { player { name isBot } } } } }`;

const STATUSES = {
  WAITING: "Not started",
  PLAYING: "In play",
  FINISHED: "Finished",
  ABANDONED: "No result",
};

function row({ matchId, status, damaged, voided, createdAt, group, reference, game, seats }) {
  const names = seats.filter(({ player }) => player).map(({ player }) => playerName(player));
  return h(
    "li",
    { key: matchId },
    h(
      "a",
      { href: `#/replay/${matchId}` },
      h("b", game.name),
      damaged
        ? h("span.tag.flawed", "Damaged")
        : h("span.tag", STATUSES[status], voided && ", voided"),
      h("span.wide", listed(names)),
      h("small.wide", moment(createdAt), [group, reference].map((text) => text && [" · ", h("bdi", text)])),
    ),
  );
}

export const matchesBy = (filter, redraw) =>
  freshList(async (after) => (await ask(MATCHES, { filter, after })).matches, redraw);

export const matchRows = (list) => [
  list.nodes().length > 0 ? h("ul.matches", list.nodes().map(row)) : h("p", "No match was found."),
  list.moreButton(),
];

const filterOf = ({ text, ...fields }) =>
  Object.fromEntries(Object.entries({ ...fields, reference: text }).filter(([, value]) => value));

export async function findMatch(page) {
  const { games } = await ask("{ games { id name } }");
  let found = await matchesBy(filterOf(lastSearch("matches")), draw);

  async function search(fields) {
    const { text } = fields;
    if (idIn(text) && text.includes("/")) return page.go(`#/replay/${idIn(text)}`);
    found = await matchesBy(filterOf(fields), draw);
    // A studio's reference may look just like an id of ours.
    if (idIn(text) && found.nodes().length === 0) return page.go(`#/replay/${idIn(text)}`);
    keepSearch("matches", fields);
    draw();
  }

  function draw() {
    const any = (options) => [["", "Any"], ...options];
    page.show(
      searchForm(
        "matches",
        search,
        h("label.whole", "A match's link, id or reference", h("input", { name: "text" })),
        select("Game", { name: "game" }, any(games.map(({ id, name }) => [id, name]))),
        select("How far it is", { name: "status" }, any(Object.entries(STATUSES))),
        h("label", "Group", h("input", { name: "group", autocapitalize: "none" })),
      ),
      matchRows(found),
    );
  }

  draw();
  keepFresh(() => found.refresh(), page.signal);
}
