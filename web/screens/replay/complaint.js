// Opening a dispute.

import { client } from "../../api/client.js";
import { keptReceipts } from "../../api/keepsakes.js";
import { h } from "../../dom.js";
import { ownDraft } from "../../parts/drafts.js";
import { form } from "../../parts/forms.js";
import { notify } from "../../parts/messages.js";
import { reasonField } from "../../parts/reasons.js";
import { reworded } from "../../refusals.js";

const REFUSALS = {
  WRONG_STATUS: "This match never started, so there is nothing to dispute.",
  VALUE_MISSING: "Please say what is wrong first.",
};

/** Sends her latest receipt too, unless the server no longer trusts the key that signed it. */
async function open(input) {
  const { receipt } = (await keptReceipts(input.matchId)).at(-1) ?? {};
  await client.command("openDispute", { ...input, receipt }, "id").catch((error) => {
    if (error.field !== "receipt") throw error;
    return client.command("openDispute", input, "id");
  });
}

export function showComplaint() {
  document.querySelector(".complaint").open = true;
  document.querySelector(".complaint textarea").focus();
}

/**
 * Returns a function that describes the form, given the entry on show. Once she has begun to write,
 * her words stay with the entry that she began on, wherever the replay goes.
 */
export function complaint(matchId, { redraw, refresh, goTo }) {
  const offer = goTo ? "Dispute this entry" : "Dispute this match";
  const { draft, saveDraft, dropDraft } = ownDraft(`dispute.${matchId}`);

  function beginOn(version, reason = draft.reason) {
    Object.assign(draft, { begunOn: version, reason });
    (version ? saveDraft : dropDraft)();
    redraw();
  }

  const unfold = (details, earlier) => earlier || (details.open = Boolean(draft.begunOn));
  const refill = (field, earlier) => earlier || (field.value = draft.reason ?? "");

  return (shown) => {
    const { begunOn } = draft;
    const version = begunOn ?? shown;
    const oninput = ({ target }) => beginOn(target.value.trim() ? version : null, target.value);
    async function send({ reason }) {
      await open({ matchId, version, reason }).catch(reworded(REFUSALS));
      beginOn(null, "");
      document.querySelector(".complaint")?.removeAttribute("open");
      notify(`Your dispute about entry ${version} is with the referees.`);
      await refresh();
      document.querySelector(".disputes")?.focus();
    }
    return h(
      "details.panel.complaint",
      { key: "complaint", after: unfold },
      h("summary", begunOn ? `Your dispute about entry ${version}` : offer),
      form(
        { class: "stack" },
        send,
        reasonField(`What is wrong with entry ${version}?`, { oninput, after: refill }),
        h("small", "Only you and the referees can read this."),
        version !== shown &&
          h(
            "p.row.elsewhere",
            `You began this on entry ${version}, and are now looking at entry ${shown}.`,
            h(
              "button.small",
              { type: "button", onclick: () => beginOn(shown) },
              `Make it about entry ${shown}`,
            ),
          ),
        h("button.gold", "Send it to a referee"),
      ),
    );
  };
}
