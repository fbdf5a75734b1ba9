// Checks a record's log entry by entry, and that the fields which sum it up say the same.

import { canonical, hashOf, hexToBytes, isHex } from "../hashes.js";
import { Outline, hasOptionalMove } from "../outline.js";
import { chainFlaw } from "./chain.js";
import { ConductChecker } from "./conduct.js";
import { DrawChecker } from "./draws.js";
import { checkEnding } from "./endings.js";
import { Impasse, finding, quoted } from "./findings.js";
import { SignersChecker } from "./signers.js";
import { TimingChecker } from "./timing.js";

export const isOver = ({ status }) => status === "FINISHED" || status === "ABANDONED";

/**
 * Gives the log's first flaw or null, and the outline as far as it was read. `notations` has the moves
 * that receipts name, by entry hash: before the end, the record itself has none.
 */
export function checkContents(record, notations) {
  const outline = new Outline();
  try {
    const opened = (record.entries[0]?.body ?? record.entries[0]?.seen)?.effects?.[0];
    const hasOpening = record.entries[0]?.version === 1 && opened?.type === "MatchOpened";
    const seed = record.view === null && hasOpening ? committedSeed(record, opened) : null;
    const flaw = chainFlaw(record, seed);
    if (flaw) return { flaw, outline };
    if (!hasOpening)
      throw new Impasse("ENTRY_UNREADABLE", 1, "Entry 1 can't be read as the opening of a match.");
    if (hashOf(canonical(record.edition)) !== opened.editionHash) {
      throw new Impasse("WRONG_EDITION", 1, "The edition is not the one that entry 1 names.");
    }
    eachEntry(
      record,
      seed ? wholeEntries(record, outline, seed) : seenEntries(record, outline, notations),
    );
    return { flaw: summaryFlaw(record, outline), outline };
  } catch (error) {
    if (error instanceof Impasse) return { flaw: error.finding, outline };
    throw error;
  }
}

function committedSeed({ seed }, { seedCommitment }) {
  if (!isHex(seed, 32))
    throw new Impasse("SEED_MISSING", 1, "The seed is missing, so no draw can be checked.");
  if (hashOf(hexToBytes(seed)) !== seedCommitment) {
    throw new Impasse("WRONG_SEED", 1, "The seed is not the one that entry 1 commits to.");
  }
  return hexToBytes(seed);
}

function eachEntry({ entries }, check) {
  for (const entry of entries) {
    try {
      check(entry);
    } catch (error) {
      // A forged body may have anything in place of the lists and objects that the checks go through.
      if (!(error instanceof TypeError)) throw error;
      throw new Impasse(
        "ENTRY_UNREADABLE",
        entry.version,
        `Entry ${entry.version} is not laid out as an entry.`,
      );
    }
  }
}

function wholeEntries(record, outline, seed) {
  const conduct = new ConductChecker();
  const signers = new SignersChecker(record);
  const draws = new DrawChecker(seed);
  const timing = new TimingChecker();
  return ({ version, body }) => {
    const { proof = null, notation = null } = body.command;
    conduct.check(version, body, outline);
    timing.checkBefore(version, body, outline);
    checkEnding(version, body, outline, conduct.at);
    signers.check(version, { ...body, isMove: body.move !== null, proof, notation }, outline);
    conduct.note(version, body);
    for (const effect of body.effects) outline.note(effect, version);
    draws.check(version, body.draws, outline.stirring);
    timing.checkAfter(version, body, outline);
  };
}

function seenEntries(record, outline, notations) {
  const signers = new SignersChecker(record);
  return ({ version, hash, seen }) => {
    const isShown = record.view.seesAll || (seen.seat !== null && seen.seat === record.view.seat);
    // Another seat's move may be hidden, and show only in its effects.
    const isMove = seen.move !== null || isHiddenMove(seen, outline);
    const proof = isShown ? (seen.proof ?? null) : undefined;
    signers.check(version, { ...seen, isMove, proof, notation: notations.get(hash) }, outline);
    for (const effect of seen.effects) outline.note(effect, version);
  };
}

/** The effects that a player's entry may have although she made no move. */
const WITHOUT_A_MOVE = [
  "PlayerResigned",
  "PlayerReturned",
  "SeatsAwaited",
  "ProofAccepted",
  "BanksCounted",
];

function isHiddenMove({ by, seat, effects }, outline) {
  if (by !== "PLAYER") return by === "BOT" || by === "CLOCK";
  const isGames = ({ type }) => !WITHOUT_A_MOVE.includes(type);
  return hasOptionalMove(effects) || (outline.waitOf(seat) !== null && effects.some(isGames));
}

function summaryFlaw(record, outline) {
  const last = record.entries.length;
  const wrong = (version, message) => finding("WRONG_SUMMARY", version, message);
  if (isOver(record) && !outline.isOver) {
    return finding("ENTRY_MISSING", last + 1, `The end is cut off: entry ${last} ends nothing.`);
  }
  if ((record.view === null) !== isOver(record) || (record.seed !== null) !== isOver(record)) {
    return wrong(
      null,
      "A record shows the seed and the whole entries once the match is over, and only then.",
    );
  }
  const { gameId, rulesVersion, seedCommitment } = outline.opened;
  const due = [
    [1, { gameId, rulesVersion, seedCommitment }],
    [last, { version: last, standings: outline.standings, status: outline.status }],
  ];
  for (const [version, fields] of due) {
    const name = Object.keys(fields).find(
      (field) => canonical(record[field]) !== canonical(fields[field]),
    );
    if (name)
      return wrong(
        version,
        `The record's ${name} is ${quoted(record[name])}, but its log gives ${quoted(fields[name])}.`,
      );
  }
  if (outline.isSigned && record.format < 2) return wrong(null, "A signed match needs format 2.");
  const doubled = record.entries.find(({ body, seen }) => body !== null && seen !== null);
  return doubled
    ? wrong(doubled.version, `Entry ${doubled.version} has both a body and a seen.`)
    : null;
}
