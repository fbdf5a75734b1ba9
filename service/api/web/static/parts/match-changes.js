// What can change in a match without an entry: its players' names, their words, and a voiding.

import { readMatch } from "../api/matches.js";
import { keepFresh } from "./freshness.js";

const FIELDS = "voided seats { player { id name } }";

const playersOf = ({ seats }) => seats.map(({ player }) => player).filter(Boolean);

const isBusy = () =>
  document.querySelector("dialog[open]") ||
  (document.activeElement?.matches("textarea, input:not([readonly], [type=range])") &&
    document.activeElement.value !== "");

/** It lets her finish what she is typing or answering first. */
export function reopenIfChanged(page, matchId) {
  const names = new Map();
  let wasVoided;
  let hasChanged = false;

  async function look() {
    const match = await readMatch(matchId, FIELDS);
    hasChanged ||= match.voided !== (wasVoided ??= match.voided);
    for (const { id, name } of playersOf(match)) {
      hasChanged ||= names.has(id) && names.get(id) !== name;
      names.set(id, name);
    }
    if (hasChanged && !isBusy()) page.reopen();
  }

  keepFresh(look, page.signal)();
}
