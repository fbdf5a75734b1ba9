// A match whose log can't be played back still has its audit, and its disputes need rulings.

import { readMatch } from "../../api/matches.js";
import { h } from "../../dom.js";
import { checkList } from "../../parts/finale.js";
import { DISPUTES, disputesPanel } from "./disputes.js";
import { AUDIT, auditChecks } from "./proof.js";

export async function damaged(page, matchId) {
  const { audit, disputes } = await readMatch(matchId, `${AUDIT} ${DISPUTES}`);
  page.show(
    "Replay",
    h(
      "section.panel.narrow",
      h("h1", "This match can't be played back"),
      checkList(auditChecks(matchId, audit)),
      disputesPanel(matchId, disputes, null, () => damaged(page, matchId)),
    ),
  );
}
