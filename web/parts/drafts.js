// A move that is being put together: picked cards and typed words. It outlives a reload, in this
// tab alone. A browser that refuses to store it still plays.

export function draftOf({ matchId, mySeat }) {
  const key = `fairtable.draft.${matchId}.${mySeat}`;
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
