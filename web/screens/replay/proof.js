// The browser's checks, the server's word, and the files that prove a match anywhere else.

import { readMatch } from "../../api/matches.js";
import { h } from "../../dom.js";
import { actionButton } from "../../parts/forms.js";
import { download } from "../../parts/messages.js";
import { matchReportButton } from "../../parts/reports.js";
import { nameOf } from "../../parts/seats.js";
import { DAMAGED, auditList, ownList } from "../../proof/checks.js";
import { verifyCommand } from "../../proof/command.js";
import { KEYS_ADDRESS } from "../../proof/own-check.js";
import { reworded } from "../../refusals.js";
import { moment } from "../../words.js";

export const LOOKS = "refereeLooks { nodes { at version referee { name isBot } } }";

const look = ({ referee, version, at }) =>
  h(
    "small",
    nameOf(referee),
    ` looked as a referee, and saw the secrets up to entry ${version}, on ${moment(at)}.`,
  );

function files(matchId, receipts) {
  const names = {
    record: `record-${matchId}.json`,
    keys: "server-keys.json",
    receipts: receipts.length > 0 ? [`receipts-${matchId}.txt`] : [],
  };
  async function saveRecord() {
    const refusals = { INTERNAL: `The server can't write this match's record. ${DAMAGED}` };
    const { record } = await readMatch(matchId, "record").catch(reworded(refusals));
    download(names.record, record, "application/json");
  }
  const saveReceipts = (name) =>
    download(name, receipts.map(({ receipt }) => `${receipt}\n`).join(""), "text/plain");
  return [
    h("h3", "Check it yourself"),
    h(
      "div.row",
      actionButton("small", saveRecord, "Download the record"),
      names.receipts.map((name) =>
        actionButton("small", () => saveReceipts(name), "Download my receipts"),
      ),
      h("a.button.small", { href: KEYS_ADDRESS, download: names.keys }, "Download the server's keys"),
    ),
    h("small", "With Fairtable on a computer, this checks every move and score too:"),
    verifyCommand(names),
    h("small", "Anyone can also ", h("a", { href: "#/check" }, "check the files on this page"), "."),
  ];
}

export const proofPanel = (matchId, { inquiry, receipts, looks, checkAgain, hasReport }) =>
  h(
    "section.panel.proof",
    h("h2", "Was it fair?"),
    hasReport &&
      h(
        "div.headline",
        h("small", "The result, the luck and the times, on one page to print or send on."),
        matchReportButton(matchId),
      ),
    h("div.stack.by-browser", h("h3", "What this browser checked"), ownList(inquiry.own, inquiry.isSound)),
    h("div.stack.by-server", h("h3", "What the server says"), auditList(inquiry.audit), looks.map(look)),
    h(
      "div.headline",
      h("small", `Checked on ${moment(inquiry.startedAt)}.`),
      actionButton("small", checkAgain, "Check again"),
    ),
    h("hr"),
    files(matchId, receipts),
  );
