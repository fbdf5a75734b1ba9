// A match's disputes, and ruling on one.

import { asServers } from "../../api/case-files.js";
import { client } from "../../api/client.js";
import { h } from "../../dom.js";
import { form } from "../../parts/forms.js";
import { confirmed, notify } from "../../parts/messages.js";
import { option, quoted, reasonField } from "../../parts/reasons.js";
import { nameOf } from "../../parts/seats.js";
import { flawWords, inOrder } from "../../proof/flaws.js";
import { FINDINGS } from "../../proof/inquiry.js";
import { Mishap, reworded } from "../../refusals.js";
import { moment } from "../../words.js";
import { voidingMeans } from "./rulings.js";

const RULING = "{ verdict at reason referee { name isBot } }";

export const DISPUTES = `voided voiding ${RULING} disputes {
  id version openedAt reason canRule player { name isBot } audit { ${FINDINGS} } ruling ${RULING} }`;

const VERDICTS = {
  DISMISSED: { done: "Dismissed", choice: "Dismiss it: nothing was wrong", verb: "dismiss it" },
  UPHELD: { done: "Upheld", choice: "Uphold it, and let the result stand", verb: "uphold it" },
  VOIDED: { done: "Result voided", choice: "Uphold it, and void the result", verb: "void it" },
};

function consequence(verdict, match, inquiry) {
  if (verdict === "VOIDED") return voidingMeans(match);
  const [flaw] = inquiry.flaws;
  const warning = flaw ? `The check has just found something wrong. ${flawWords(flaw)} ` : "";
  return `${warning}The dispute is closed for good, and nothing about the match changes. The players can read your reason.`;
}

function rulingForm(disputeId, match, { inquiry, checkAgain, refresh }) {
  async function rule({ verdict, reason }) {
    await checkAgain(); // The tab may have been open for hours.
    const means = consequence(verdict, match, inquiry);
    if (!(await confirmed("Give this ruling?", means, `Yes, ${VERDICTS[verdict].verb}`)))
      throw new Mishap("No ruling was given.");
    const refusals = { WRONG_STATUS: "Another referee has ruled on this already." };
    await client.command("resolveDispute", { disputeId, verdict, reason }, "id").catch(
      reworded(refusals),
    );
    notify("Your ruling is recorded.");
    await refresh();
    document.querySelector(".disputes")?.focus();
  }
  return form(
    { class: "stack" },
    rule,
    h(
      "fieldset",
      h("legend", "Your ruling, which is final"),
      Object.entries(VERDICTS).map(([verdict, { choice }]) => option("verdict", verdict, choice)),
    ),
    reasonField("Why?"),
    h("button.gold", "Give the ruling"),
  );
}

const ruled = (what, { referee, at, reason }) => [
  h("small", what, nameOf(referee), ` · ${moment(at)}`),
  quoted(reason),
];

/** What a dispute's audit found back then. Finding nothing says nothing about the match now. */
const foundThen = ({ findings }) =>
  findings.length > 0 &&
  h("small", "When it was opened, the server's check found: ", flawWords(inOrder(asServers(findings))[0]));

/** `screen` has `inquiry`, `checkAgain`, `refresh`, and `goTo` if the match can be played back. */
export function disputesPanel(match, { disputes, voiding }, screen) {
  const item = ({ id, version, openedAt, reason, canRule, player, audit, ruling }) =>
    h(
      "li.stack",
      { key: id },
      h(
        "div.headline",
        screen.goTo && version <= match.version
          ? h("button.small", { onclick: () => screen.goTo(version) }, `See entry ${version}`)
          : h("b", `Entry ${version}`),
        ruling
          ? h("span.tag", VERDICTS[ruling.verdict].done)
          : h("span.tag.turn", "Awaits a referee"),
      ),
      h("small", nameOf(player), ` · ${moment(openedAt)}`),
      quoted(reason),
      foundThen(audit),
      ruling && ruled("Ruled by ", ruling),
      canRule && rulingForm(id, match, screen),
    );
  const isUndisputed = voiding && !disputes.some(({ ruling }) => ruling?.at === voiding.at);
  const items = [
    isUndisputed && h("li.stack", h("b", "Result voided"), ruled("Voided by ", voiding)),
    disputes.map(item),
  ];
  return (
    (isUndisputed || disputes.length > 0) &&
    h("section.panel.disputes", { tabindex: -1 }, h("h2", "Disputes and rulings"), h("ul", items))
  );
}
