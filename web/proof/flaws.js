// What a finding means, in plain words. Its code and message are for `fairtable verify` to show.

const entry = (version) => (version ? `Entry ${version}` : "An entry");

const OF_AN_ENTRY = {
  ENTRY_MISSING: "is missing.",
  ENTRY_EXTRA: "was added, and doesn't belong.",
  ENTRY_OUT_OF_ORDER: "is in the wrong place.",
  ENTRY_CHANGED: "was changed after it was written.",
  ENTRY_UNREADABLE: "is damaged, and can't be read.",
  CHAIN_BROKEN: "doesn't follow from the entry before it.",
  ILLEGAL_COMMAND: "does something that the rules don't allow.",
  COMMAND_REPEATED: "counts the same move twice.",
  EARLY_TIMEOUT: "says that time was up when it wasn't.",
  WRONG_ACTOR: "was played by someone who had no right to.",
  WRONG_TIME: "is dated before the entry that it follows.",
  WRONG_MOVE: "shows another move than the one that was asked for.",
  WRONG_DRAW: "has a roll, spin or card that luck didn't give.",
  WRONG_EFFECT: "tells of something that the rules don't give.",
  WRONG_STANDINGS: "gives the wrong result.",
  BAD_PLAYER_SIGNATURE: "isn't what its player signed.",
  WRONG_SHARE: "uses a piece of luck that its player didn't give.",
  SHOWN_TO_A_PLAYER: "isn't what a player's receipt says that she was shown.",
};

const OF_THE_WHOLE = {
  SEED_MISSING: "The server hasn't shown the secret behind the dice and cards.",
  WRONG_SEED: "The secret behind the dice and cards isn't the one that was promised.",
  EDITION_MISSING: "The board and cards are missing from the record.",
  WRONG_EDITION: "The board or the cards aren't those that the match began with.",
  GAME_NOT_INSTALLED: "The server no longer has this game's rules.",
  WRONG_SEAT_KEY: "Someone else signed for one of the players.",
  WRONG_SUMMARY: "The record's summary doesn't agree with its entries.",
  BAD_SIGNATURE: "The record was changed after it was signed.",
  UNTRUSTED_KEY: "The record or a receipt wasn't signed by this server.",
  BAD_RECEIPT: "A receipt was changed, or is for another match.",
  TEXT_CHANGED: "Something that a player or a referee wrote was changed afterwards, so it isn't shown.",
  EVENT_DAMAGED: "A dispute, a ruling or another note on this match is damaged, and can't be read.",
  INDEX_DIFFERS: "The server's list of results doesn't agree with this match's entries.",

  // The page's own findings, and the client's alarms.
  SHOWN_OTHERWISE: "What the server shows of this match isn't what its signed record says.",
  HISTORY_CHANGED: "The server has shown this device two different histories.",
  COMMITMENT_CHANGED: "The server changed its promise about the dice and cards.",
  SEAT_CHANGED: "The server wrote down your seat differently from how you took it.",
  NOT_ASKED: "The server asked for your move when it wasn't your turn.",
};

export function flawWords({ code, version }) {
  if (code === "RECEIPT_CONTRADICTED")
    return `The history no longer agrees with your receipt for ${entry(version).toLowerCase()}.`;
  return OF_THE_WHOLE[code] ?? `${entry(version)} ${OF_AN_ENTRY[code] ?? "isn't right."}`;
}

/** The flaws' sentences, each once, and the earliest entry's first. */
export function inOrder(flaws) {
  const place = ({ version }) => version ?? Number.MAX_SAFE_INTEGER;
  const sorted = [...flaws].sort((one, other) => place(one) - place(other));
  const firstReceipt = sorted.find(({ code }) => code === "RECEIPT_CONTRADICTED");
  const told = sorted.filter((flaw) => flaw.code !== firstReceipt?.code || flaw === firstReceipt);
  return [...new Map(told.map((flaw) => [flawWords(flaw), flaw])).values()];
}
