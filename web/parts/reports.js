// Buttons that save a report: one page to read, print or send on.

import { readCaseFile } from "../api/case-files.js";
import { ask } from "../api/requests.js";
import { Mishap, reworded } from "../refusals.js";
import { actionButton } from "./forms.js";
import { download } from "./messages.js";

const REFUSALS = { INTERNAL: "Too much of this match is damaged for a report. Tell a referee." };

export function matchReportButton(matchId) {
  async function save() {
    const { report } = await readCaseFile(matchId, "report").catch(reworded(REFUSALS));
    if (report === null) throw new Mishap("There is a report only once the match's record has an end.");
    download(`report-${matchId}.html`, report, "text/html");
  }
  return actionButton("small", save, "Download a report");
}

export function playerReportButton(id, look, label) {
  async function save() {
    const { playerReport } = await ask("query($id: ID!) { playerReport(id: $id) }", { id });
    download(`report-${id}.html`, playerReport, "text/html");
  }
  return actionButton(look, save, label);
}
