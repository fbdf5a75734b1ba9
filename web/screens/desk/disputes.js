// The disputes that await a ruling.

import { PAGE_INFO, ask } from "../../api/requests.js";
import { h } from "../../dom.js";
import { quoted } from "../../parts/reasons.js";
import { OFTEN_MS, keepFresh } from "../../parts/freshness.js";
import { nameOf } from "../../parts/seats.js";
import { flawWords, inOrder } from "../../proof/flaws.js";
import { FINDINGS, freshAudit } from "../../proof/inquiry.js";
import { moment } from "../../words.js";
import { freshList } from "./list.js";

const OPEN = `query($after: String) { openDisputes(first: 50, after: $after) { ${PAGE_INFO} nodes {
  id matchId version openedAt reason game { name } player { name isBot } audit { ${FINDINGS} } } } }`;
const AUDITS_AT_A_TIME = 4; // A referee has only so many a minute, and needs some for replays.

/** A row warns of what any audit has found. It never calls a match clean, since that goes stale. */
function row({ id, matchId, version, openedAt, reason, game, player, audit }, foundSince = []) {
  const [flaw] = inOrder([...audit.findings, ...foundSince]);
  return h(
    "li",
    { key: id },
    h(
      "a",
      { href: `#/replay/${matchId}/${version}` },
      h("b", `${game.name}, entry ${version}`),
      flaw ? h("span.tag.flawed", "Something is wrong") : h("span.tag", "Open it to check"),
      flaw && h("p.wide.flawed", flawWords(flaw)),
      h("div.wide", quoted(reason)),
      h("small.wide", nameOf(player), ` · ${moment(openedAt)}`),
    ),
  );
}

export async function openDisputes(page) {
  const disputes = await freshList(async (after) => (await ask(OPEN, { after })).openDisputes, draw);
  const found = new Map();

  async function auditSome() {
    const due = disputes.nodes().filter(({ id }) => !found.has(id));
    for (const { id, matchId } of due.slice(0, AUDITS_AT_A_TIME)) {
      if (page.signal.aborted) return;
      const { findings } = await freshAudit(matchId).catch(({ code }) => ({
        findings: code === "INTERNAL" ? [{ code: "ENTRY_UNREADABLE", version: null }] : [],
      }));
      found.set(id, findings);
      draw();
    }
  }

  function draw() {
    const rows = disputes.nodes().map((dispute) => row(dispute, found.get(dispute.id)));
    page.show(
      h(
        "p",
        { role: "status" },
        rows.length > 0
          ? "Open disputes, oldest first. Each opens the replay, which checks the match afresh."
          : "No dispute is open. A new one will show up here.",
      ),
      rows.length > 0 && h("ul.matches", rows),
      disputes.moreButton(),
    );
  }

  draw();
  keepFresh(() => disputes.refresh().then(auditSome), page.signal, OFTEN_MS);
  await auditSome();
}
