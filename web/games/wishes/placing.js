// Giving and ranking are both putting cards into slots: a friend's hands, or a number of stars.

const placesOf = (move) =>
  (move.gifts ?? move.ranking ?? []).map((each) => [each.wishNumber, each.toSeat ?? each.stars]);

/** The player's choices so far, for whichever of the two she has to do. */
export function placing({ moves, draft, table }) {
  const step = `${table.round} ${table.stage}`;
  const placed = new Map(draft.placed?.step === step ? draft.placed.cards : []);
  const options = moves.filter((move) => placesOf(move).length > 0);
  const agrees = (move) =>
    [...placed].every(([card, slot]) => placesOf(move).some(([c, s]) => c === card && s === slot));
  const slots = new Set(options.flatMap((move) => placesOf(move).map(([, slot]) => slot)));

  /** Places a card. An earlier choice gives way if no legal move has room for both. */
  function place(card, slot) {
    placed.set(card, slot);
    for (const [other, otherSlot] of [...placed]) {
      if (options.some(agrees)) return;
      placed.delete(other);
      if (!options.some(agrees)) placed.set(other, otherSlot);
    }
  }

  return {
    slots: [...slots].sort((a, b) => a - b),
    slotOf: (card) => placed.get(card),
    /** The cards that gave way to the last one placed. */
    displaced: (draft.placed?.step === step && draft.placed.displaced) || [],
    /** The legal move that the player's choices add up to, once they are complete. */
    move: options.find((move) => placesOf(move).length === placed.size && agrees(move)),
    toggle(card, slot) {
      const wasThere = placed.get(card) === slot;
      placed.delete(card);
      const others = [...placed.keys()];
      if (!wasThere) place(card, slot);
      const displaced = others.filter((other) => !placed.has(other));
      draft.placed = { step, cards: [...placed], displaced };
    },
  };
}
