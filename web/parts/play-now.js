// Starting a match in one go. The table is noted until it is full, so that a reload goes on with it.

import { isTakingASeat, startAtOnce } from "../api/seating.js";
import { ownDraft } from "./drafts.js";

export async function playNow(page, table) {
  const { draft, saveDraft, dropDraft } = ownDraft("bots");
  Object.assign(draft, { commandId: crypto.getRandomValues(new Uint32Array(4)).join("-") }, table);
  saveDraft();
  try {
    page.go(`#/match/${await startAtOnce(draft)}`);
  } finally {
    dropDraft();
  }
}

/** Goes on with a table that a reload interrupted, and says whether there was one. */
export async function resumePlayNow(page) {
  const begun = ownDraft("bots").draft;
  if (!begun.commandId || isTakingASeat()) return false;
  await playNow(page, begun);
  return true;
}
