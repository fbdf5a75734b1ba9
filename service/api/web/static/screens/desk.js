// The referee's desk: the disputes that await a ruling.

import { PAGE_INFO, ask } from "../api/requests.js";
import { h } from "../dom.js";
import { growingList } from "../parts/paging.js";
import { nameOf } from "../parts/seats.js";
import { counted, moment } from "../words.js";

const OPEN = `query($after: String) { openDisputes(first: 20, after: $after) { ${PAGE_INFO} nodes {
  id matchId version openedAt reason game { name } player { name isBot } audit { findings { code } } } } }`;

const row = ({ id, matchId, version, openedAt, reason, game, player, audit }) =>
  h(
    "li",
    { key: id },
    h(
      "a",
      { href: `#/replay/${matchId}/${version}` },
      h("b", `${game.name}, entry ${version}`),
      audit.findings.length > 0
        ? h("span.tag.turn", `Audit: ${counted(audit.findings.length, "finding")}`)
        : h("span.tag", "Audit clean"),
      h("blockquote", h("bdi", reason ?? "These words are erased.")),
      h("small", nameOf(player), ` · ${moment(openedAt)}`),
    ),
  );

export async function desk(page) {
  const disputes = await growingList(
    async (after) => (await ask(OPEN, { after })).openDisputes,
    draw,
  );

  function draw() {
    page.show(
      "Referee's desk",
      h(
        "section.panel.narrow",
        h("h1", "Referee's desk"),
        disputes.nodes().length > 0
          ? [
              h("p", "Open disputes, oldest first. Each opens the replay at its entry."),
              h("ul.matches", disputes.nodes().map(row)),
            ]
          : h("p", "No dispute is open."),
        disputes.moreButton(),
      ),
    );
  }

  draw();
}
