import { h } from "../../dom.js";

/** The id in a pasted link, or by itself. */
export const idIn = (text) =>
  text.match(/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/i)?.[0].toLowerCase();

/** A search form, which keeps what was typed so that the search can be narrowed down. */
export function searchForm(search, ...fields) {
  function onsubmit(event) {
    event.preventDefault();
    const typed = [...new FormData(event.currentTarget)].map(([name, text]) => [name, text.trim()]);
    return search(Object.fromEntries(typed));
  }
  return h("form.row", { role: "search", onsubmit }, fields, h("button.gold", "Find"));
}
