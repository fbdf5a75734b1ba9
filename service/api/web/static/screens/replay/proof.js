// The audit, the browser's own checks, and the files that prove a match offline.

import { keptReceipts } from "../../api/keepsakes.js";
import { readMatch } from "../../api/matches.js";
import { h } from "../../dom.js";
import { checkList } from "../../parts/finale.js";
import { actionButton } from "../../parts/forms.js";
import { download } from "../../parts/messages.js";
import { nameOf } from "../../parts/seats.js";
import { counted, moment } from "../../words.js";

export const AUDIT = "audit { ok entriesChecked findings { version code message } }";
export const LOOKS = "refereeLooks { nodes { at version referee { name isBot } } }";

export function auditChecks(matchId, { ok, entriesChecked, findings }) {
  if (ok)
    return [{ ok, text: `The audit replayed ${entriesChecked} entries, and found nothing wrong.` }];
  const finding = ({ version, code, message }) => ({
    ok,
    text: [
      version && h("a", { href: `#/replay/${matchId}/${version}` }, `Entry ${version}`),
      ` ${code}: ${message}`,
    ],
  });
  return [
    { ok, text: `The audit has ${counted(findings.length, "finding")}.` },
    ...findings.map(finding),
  ];
}

async function saveRecord(matchId) {
  const { record } = await readMatch(matchId, "record");
  download(`record-${matchId}.json`, record, "application/json");
}

async function saveReceipts(matchId) {
  const lines = (await keptReceipts(matchId)).map(({ receipt }) => `${receipt}\n`);
  download(`receipts-${matchId}.txt`, lines.join(""), "text/plain");
}

const look = ({ referee, version, at }) =>
  h(
    "small",
    nameOf(referee),
    ` looked as a referee, and saw the secrets up to entry ${version}, on ${moment(at)}.`,
  );

/** `audit` is null while it runs, and an error if it couldn't. */
export const proofPanel = ({ matchId, mySeat }, { audit, checks, refereeLooks }) =>
  h(
    "section.panel.proof",
    h("h2", "Was it fair?"),
    !audit && h("p.quiet", "The audit is running…"),
    audit instanceof Error && h("p", `The audit couldn't run. ${audit.message}`),
    checkList([...(audit?.findings ? auditChecks(matchId, audit) : []), ...checks]),
    refereeLooks.nodes.map(look),
    h(
      "div.row",
      actionButton("small", () => saveRecord(matchId), "Download the record"),
      mySeat !== null && actionButton("small", () => saveReceipts(matchId), "Download my receipts"),
    ),
    h("small", "To check offline, use ", h("code", "fairtable verify"), "."),
  );
