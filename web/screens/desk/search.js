import { h } from "../../dom.js";
import { ownDraft } from "../../parts/drafts.js";

/** The id in a pasted link, or by itself. */
export const idIn = (text) =>
  text.match(/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/i)?.[0].toLowerCase();

/** The fields of a part's last search, for when the official comes back to it. */
export const lastSearch = (part) => ownDraft(`desk.${part}`).draft;

export function keepSearch(part, fields) {
  const { draft, saveDraft } = ownDraft(`desk.${part}`);
  Object.assign(draft, fields);
  saveDraft();
}

/** A search form, which keeps what was typed so that the search can be narrowed down. */
export function searchForm(part, search, ...fields) {
  function after(form, earlier) {
    if (earlier) return;
    for (const [name, text] of Object.entries(lastSearch(part))) form.elements[name].value = text;
  }
  function onsubmit(event) {
    event.preventDefault();
    const typed = [...new FormData(event.currentTarget)].map(([name, text]) => [name, text.trim()]);
    return search(Object.fromEntries(typed));
  }
  return h("form.row", { role: "search", onsubmit, after }, fields, h("button.gold", "Find"));
}
