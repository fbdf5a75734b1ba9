// Something that the player has begun, such as a move's picked cards and typed words. It outlives a
// reload, in this tab alone. A browser that refuses to store it still plays.

import { session } from "../api/session.js";

export const draftOf = ({ matchId, mySeat }) => draftAt(`fairtable.draft.${matchId}.${mySeat}`);

export const ownDraft = (name) => draftAt(`fairtable.draft.${session()?.player.id}.${name}`);

function draftAt(key) {
  const attempt = (action) => {
    try {
      return action();
    } catch {
      return null;
    }
  };
  const draft = attempt(() => JSON.parse(sessionStorage.getItem(key))) ?? {};
  return {
    draft,
    saveDraft: () => attempt(() => sessionStorage.setItem(key, JSON.stringify(draft))),
    dropDraft: () => attempt(() => sessionStorage.removeItem(key)),
  };
}
