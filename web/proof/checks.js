// What was checked, as lists. One flaw anywhere, and no line of either list gets a tick.

import * as art from "../art/shapes.js";
import { h } from "../dom.js";
import { explained } from "../refusals.js";
import { counted } from "../words.js";
import { flawWords, inOrder } from "./flaws.js";

const MOST_FLAWS = 5;
const MARKS = {
  passed: ["#17804a", "M-6 0-2 5 6-5", "Passed:"],
  failed: ["#c0233c", "M-5-5 5 5M5-5-5 5", "Failed:"],
  noted: ["#63528c", "M0-6V-6M0-1V6", "Note:"],
};

export function mark(kind) {
  const [colour, outline, label] = MARKS[kind];
  return art.icon(12, [art.dot(0, 0, 12, colour), art.line(outline, "#fff", 3)], label);
}

const line = (kind, text) => h("li", { class: kind }, mark(kind), h("span", text));

function flawLines(findings) {
  const flaws = inOrder(findings);
  const more = flaws.length - MOST_FLAWS;
  return [
    flaws.slice(0, MOST_FLAWS).map((flaw) => line("failed", flawWords(flaw))),
    more > 0 && line("failed", `And ${more} more.`),
  ];
}

const entries = (count) => (count === 1 ? "1 entry" : `${count} entries`);

function heldLines({ entryCount, isOver, signedMoves, agreeing }, kind) {
  const held = [
    `The record is signed, and it holds together over ${entries(entryCount)}.`,
    isOver && "Every roll, spin and card is the one that luck gave.",
    signedMoves > 0 && `The players' own signatures are right, ${counted(signedMoves, "time")}.`,
    agreeing > 0 && `The history agrees with your ${counted(agreeing, "receipt")}.`,
  ];
  return held.map((text) => text && line(kind, text));
}

function gapLines({ isOver, agreeing, newer, firstLost }) {
  const gaps = [
    firstLost && `You hold a receipt for entry ${firstLost}, which a restore has lost.`,
    newer.length > 0 && `The match went on after this record, by ${counted(newer.length, "receipt")}.`,
    agreeing === 0 && "Without receipts, it can't tell whether the whole match was rewritten.",
    !isOver && "The dice, the cards and the players' signatures can be checked only after the end.",
    "It doesn't know the game's rules, so it can't tell whether each move and score is right.",
  ];
  return gaps.map((text) => text && line("noted", text));
}

export function ownList(own, isSound) {
  if (!own) return h("p.quiet", "Checking…");
  if (own.error) return h("p", "It couldn't check the record. ", whyNot(own.error));
  return h(
    "ul.checks",
    own.findings.length > 0
      ? flawLines(own.findings)
      : [heldLines(own, isSound ? "passed" : "noted"), gapLines(own)],
  );
}

/** Lists the server's own audit, which gets no tick, since it would be vouching for itself. */
export function auditList(audit) {
  if (!audit) return h("p.quiet", "Asking…");
  if (audit.error) return h("p", "It couldn't play the match through. ", whyNot(audit.error));
  const clean = `It played ${entries(audit.entriesChecked)} through by the rules, and found nothing wrong.`;
  return h("ul.checks", audit.findings.length > 0 ? flawLines(audit.findings) : line("noted", clean));
}

export const DAMAGED = "Too much of what the server has stored is damaged.";

const whyNot = (error) => (error.code === "INTERNAL" ? DAMAGED : explained(error));
