// What can change in a match without an entry: its players' names, their words, and a voiding.

import { readMatch } from "../api/matches.js";
import { keepFresh } from "./freshness.js";

const FIELDS = "voided seats { player { id name } }";

const playersOf = ({ seats }) => seats.map(({ player }) => player).filter(Boolean);

const isBusy = () =>
  document.querySelector("dialog[open]") ||
  (document.activeElement?.matches("textarea, input:not([readonly], [type=range])") &&
    document.activeElement.value !== "");

/** Opens the screen again if the match has changed, once the player has finished typing. */
export function reopenIfChanged(page, matchId, shown = { seats: [] }) {
  const names = new Map(playersOf(shown).map(({ id, name }) => [id, name]));
  let wasVoided = shown.voided;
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
