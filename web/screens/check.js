// Anyone can check a record here, signed in or not. The files never leave the browser.

import { h } from "../dom.js";
import { mark, ownList } from "../proof/checks.js";
import { verifyCommand } from "../proof/command.js";
import { checkFiles, readFile } from "../proof/files.js";
import { flawWords, inOrder } from "../proof/flaws.js";
import { recordSummary } from "../proof/summary.js";
import { explained } from "../refusals.js";
import { counted } from "../words.js";

let dropped = [];
let onDropped = null;

// Files dropped on any screen come here. The browser would leave the page to show them.
const hasFiles = ({ dataTransfer }) => dataTransfer?.types.includes("Files");
addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  dropped = [...event.dataTransfer.files];
  if (onDropped) onDropped();
  else location.hash = "#/check";
});

/** A copy that was altered, or a file of another match, says nothing against the server. */
const FAULTS_OF_THE_FILES = {
  BAD_SIGNATURE: [
    "This copy was changed",
    "It isn't what the server signed, so don't believe it. Get the record again.",
  ],
  UNTRUSTED_KEY: [
    "We don't know who signed this",
    "It may be made up. If it is from another server, add that server's keys.",
  ],
  BAD_RECEIPT: [
    "These receipts don't fit",
    "One was changed, or is for another match. Remove them to check the record alone.",
  ],
};

const OTHER_KEYS =
  "Whoever made the keys that you added could have made up the record too. " +
  "Believe it only if you got them from the match's own server yourself.";

/**
 * The verdict on dropped files. It has no tick, since without the rules a wrong score could pass.
 */
function judged({ error, findings, firstLost, signerKnown, hasOtherKeys }, record, hasUnread) {
  if (error) return ["noted", "This record couldn't be checked", "The server's keys are needed."];
  const has = (code) => findings.some((finding) => finding.code === code);
  const [flaw] = inOrder(findings.filter(({ code }) => !(code in FAULTS_OF_THE_FILES)));
  const fault = Object.keys(FAULTS_OF_THE_FILES).find(has);
  if (fault && !(flaw && fault === "BAD_RECEIPT")) return ["failed", ...FAULTS_OF_THE_FILES[fault]];
  if (!signerKnown)
    return ["failed", "We don't know who signed this", "Its key was stolen. Get the record again."];
  if (flaw) {
    const signer = hasOtherKeys ? OTHER_KEYS : "The server signed the record just as it is.";
    return ["failed", "This record can't be trusted", [h("b", flawWords(flaw)), " ", signer]];
  }
  if (hasOtherKeys) return ["failed", "These keys aren't this server's", OTHER_KEYS];
  if (firstLost)
    return ["noted", "Part of this match was lost", "The server says that it went back to a backup."];
  const isVoided = record.voiding || record.disputes.some(({ ruling }) => ruling?.verdict === "VOIDED");
  const words = [
    hasUnread && "A file that can't be read was left out. ",
    isVoided && "A referee voided the result. ",
    "See below for what this does and doesn't prove.",
  ];
  return ["noted", "No sign of tampering", words];
}

function judgement(own, record, hasUnread) {
  const [kind, headline, words] = judged(own, record, hasUnread);
  return h(
    "section.panel.judgement",
    { class: kind === "failed" && "flawed" },
    h("h2", headline),
    h("p.finding", { class: kind === "failed" && "flawed" }, mark(kind), h("span", words)),
  );
}

function whatItHolds({ record, receipts, problem }) {
  if (problem) return h("b.flawed", problem);
  if (record) return "A match's record";
  return receipts ? counted(receipts.length, "receipt") : "A server's keys";
}

export function check(page) {
  let files = [];
  let own = null;

  const namesOf = (kind) => files.filter((file) => file[kind]).map(({ name }) => name);

  /** What must be done before the files can be checked, if anything. */
  function task() {
    const [records, keys] = [namesOf("record").length, namesOf("keys").length];
    if (records > 1) return `There are ${records} records. Keep the one to check, and remove the rest.`;
    if (keys > 1) return `There are ${keys} files of keys. Keep one, and remove the rest.`;
    return records === 0 && "Now add the match's record.";
  }

  async function use(chosen) {
    [files, own] = [chosen, null];
    draw();
    if (task()) return;
    const result = await checkFiles(chosen).catch((error) => ({ error }));
    if (files === chosen) own = result;
    draw();
  }

  /** Files add up, since a phone may choose one at a time. Two with one name may differ. */
  async function add(chosen) {
    const read = (file) =>
      readFile(file).catch((error) => ({ name: file.name, problem: explained(error) }));
    const added = await Promise.all(chosen.map(read));
    const all = [...files.filter(({ problem }) => !problem), ...added];
    await use([...new Map(all.map((file) => [JSON.stringify(file), file])).values()]);
  }

  function onchange({ target }) {
    const chosen = [...target.files];
    target.value = ""; // So that the same file can be chosen again.
    return add(chosen);
  }

  function row(file, at) {
    const onclick = () => use(files.filter((other) => other !== file));
    return h(
      "li.headline",
      { key: `${at} ${file.name}` },
      h("span.stack", !file.problem && h("bdi", file.name), h("small", whatItHolds(file))),
      h("button.small", { onclick, "aria-label": `Remove ${file.name}` }, "Remove"),
    );
  }

  function draw() {
    const record = !task() && files.find((file) => file.record).record;
    const hasUnread = files.some(({ problem }) => problem);
    const names = { record: namesOf("record")[0], keys: namesOf("keys")[0] };
    page.show(
      "Check a record",
      h(
        "div.column.alone",
        h("div", { role: "status" }, own && judgement(own, record, hasUnread)),
        own && recordSummary(record),
        h(
          "section.panel",
          h("h1", "Check a record"),
          !names.record && h("p", "A match's replay offers its record, and a player's receipts."),
          h(
            "label.drop",
            h("span.button.gold", "Choose files"),
            h("small", "or drop them here. They stay on this device."),
            h("input.unseen", { type: "file", multiple: true, onchange }),
          ),
          h("ul.stack.files", { "aria-live": "polite" }, files.map(row)),
          files.length > 0 && !record && h("p.task", { role: "status" }, task()),
        ),
        record &&
          h(
            "section.panel.proof",
            h("h2", "What this browser checked"),
            ownList(own, false),
            h("small", names.keys ? "It trusted only your keys." : "It trusted this server's keys."),
            h("small", "With Fairtable on a computer, this checks every move and score too:"),
            verifyCommand({ ...names, receipts: namesOf("receipts") }),
          ),
      ),
    );
  }

  onDropped = () => add(dropped.splice(0));
  page.signal.addEventListener("abort", () => (onDropped = null));
  return onDropped();
}
