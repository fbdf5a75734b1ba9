// A match that can't be played back still has its record, its disputes and its rulings.

import { readCaseFile } from "../../api/case-files.js";
import { h } from "../../dom.js";
import { keepFresh } from "../../parts/freshness.js";
import { finding, flawedEntry } from "../../proof/banner.js";
import { CaseFile } from "./case-file.js";

export const isDamage = ({ code }) => code === "INTERNAL" || code === "HISTORY_CHANGED";

/** Whether a match that won't open is damaged. Its entries may no longer even say who played. */
export const isDamaged = async (matchId, error) =>
  isDamage(error) ||
  (["FORBIDDEN", "NOT_FOUND"].includes(error.code) &&
    (await readCaseFile(matchId, "damaged").catch(() => null))?.damaged);

export async function damaged(page, matchId) {
  const file = new CaseFile(matchId, { redraw, refresh });

  async function refresh() {
    await file.update();
    redraw();
  }

  function redraw() {
    const { inquiry, present } = file;
    const last = present?.version ?? 1;
    page.show(
      "This match can't be played back",
      h(
        "div.column.alone",
        h(
          "section.panel.judgement.flawed",
          h("h1", "This match can't be played back"),
          inquiry.flaws.length > 0
            ? finding(inquiry, present)
            : h("p", "The server can't show all of its entries."),
          !present &&
            h("p", "It can't even tell who played, so it takes no dispute. Tell whoever runs it."),
        ),
        file.panels(flawedEntry(inquiry) ?? last),
      ),
    );
  }

  await file.open().catch((error) => isDamage(error) || Promise.reject(error));
  const checking = file.inquiry.run({ matchId, damaged: true });
  redraw();
  keepFresh(refresh, page.signal);
  await checking;
}
