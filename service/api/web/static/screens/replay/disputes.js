// Opening a dispute, and ruling on one.

import { command } from "../../api/requests.js";
import { h } from "../../dom.js";
import { checkList } from "../../parts/finale.js";
import { form } from "../../parts/forms.js";
import { narrate } from "../../parts/messages.js";
import { nameOf } from "../../parts/seats.js";
import { moment } from "../../words.js";
import { AUDIT, auditChecks } from "./proof.js";

export const DISPUTES = `voided disputes { id version openedAt reason canRule player { name isBot }
  ${AUDIT} ruling { verdict at reason referee { name isBot } } }`;

const VERDICTS = {
  DISMISSED: { done: "Dismissed", choice: "Dismiss it: nothing was wrong" },
  UPHELD: { done: "Upheld", choice: "Uphold it, and let the result stand" },
  VOIDED: { done: "Result voided", choice: "Uphold it, and void the result" },
};

const reasonField = (question) =>
  h("label", question, h("textarea", { name: "reason", rows: 3, required: true }));

const quoted = (reason) =>
  h("blockquote", h("bdi", reason ?? "These words are private or erased."));

export function disputeForm(matchId, version, refresh) {
  async function open({ reason }) {
    await command("openDispute", "OpenDisputeInput", { matchId, version, reason }, "id");
    document.querySelector(".complaint").open = false;
    narrate("Your dispute is with the referees.");
    await refresh();
    document.querySelector(".disputes")?.focus();
  }
  return h(
    "details.complaint",
    h("summary", "Dispute this move"),
    form(
      { class: "stack" },
      open,
      reasonField(`What is wrong with entry ${version}?`),
      h("small", "The other players and the referees can read this."),
      h("button.gold", "Send it to a referee"),
    ),
  );
}

function rulingForm(disputeId, refresh) {
  async function rule({ verdict, reason }) {
    await command("resolveDispute", "ResolveDisputeInput", { disputeId, verdict, reason }, "id");
    narrate("Your ruling is recorded.");
    await refresh();
    document.querySelector(".disputes")?.focus();
  }
  const option = ([value, { choice }]) =>
    h(
      "label.option",
      h("input", { type: "radio", name: "verdict", value, required: true }),
      choice,
    );
  return form(
    { class: "stack" },
    rule,
    h("fieldset", h("legend", "Your ruling, which is final"), Object.entries(VERDICTS).map(option)),
    reasonField("Why?"),
    h("button.gold", "Give the ruling"),
  );
}

export function disputesPanel(matchId, disputes, goTo, refresh) {
  const item = ({ id, version, openedAt, reason, canRule, player, audit, ruling }) =>
    h(
      "li.stack",
      { key: id },
      h(
        "div.headline",
        goTo
          ? h("button.small", { onclick: () => goTo(version) }, `See entry ${version}`)
          : h("b", `Entry ${version}`),
        ruling
          ? h("span.tag", VERDICTS[ruling.verdict].done)
          : h("span.tag.turn", "Awaits a referee"),
      ),
      h("small", nameOf(player), ` · ${moment(openedAt)}`),
      quoted(reason),
      h("small", "When it was opened:"),
      checkList(auditChecks(matchId, audit)),
      ruling && [
        h("small", "Ruled by ", nameOf(ruling.referee), ` · ${moment(ruling.at)}`),
        quoted(ruling.reason),
      ],
      canRule && rulingForm(id, refresh),
    );
  return (
    disputes.length > 0 &&
    h("section.panel.disputes", { tabindex: -1 }, h("h2", "Disputes"), h("ul", disputes.map(item)))
  );
}
