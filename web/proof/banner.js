// The verdict on a match, in plain words.

import { h } from "../dom.js";
import { verdict } from "../parts/finale.js";
import { mark } from "./checks.js";
import { flawWords } from "./flaws.js";

const isOver = ({ status }) => status === "FINISHED" || status === "ABANDONED";

/** The verdict's heading. It announces a result only once that has been checked. */
export function headline({ standing }, match) {
  if (standing === "SOUND" && isOver(match)) return verdict(match);
  if (standing === "SOUND") return match.voided ? "Voided, but not over yet" : "Not over yet";
  if (standing === "FLAWED" && match.damaged) return "This match is damaged";
  const subject = match.status === "FINISHED" ? "result" : "match";
  return {
    CHECKING: `Checking the ${subject}…`,
    UNCHECKED: `This ${subject} couldn't be checked`,
    RESTORED: "Part of this match was lost",
    FLAWED: `This ${subject} can't be trusted`,
  }[standing];
}

function cause({ flaws, own, audit }, match) {
  const [flaw] = flaws;
  if (!flaw) return `The server says that it can't read entry ${match.version + 1}.`;
  const finders = [own, audit].map((check) => check?.findings.length > 0);
  const who = finders.every(Boolean)
    ? "This browser and the server both found something wrong."
    : `${finders[0] ? "This browser" : "The server's own check"} found that.`;
  return [h("b", flawWords(flaw)), " ", who];
}

function explanation(inquiry, match) {
  const claim = () =>
    match.status === "FINISHED" && ` The server says: ${verdict({ ...match, mySeat: null })}`;
  switch (inquiry.standing) {
    case "SOUND":
      return [mark("passed"), h("span", "This browser checked the record, and found nothing wrong.")];
    case "FLAWED":
      return [mark("failed"), h("span", cause(inquiry, match))];
    case "RESTORED": {
      const lost = `The server says that it went back to a backup, which lost entry ${inquiry.own.firstLost} as you saw it.`;
      return [mark("noted"), h("span", lost, claim())];
    }
    case "UNCHECKED":
      return [mark("noted"), h("span", "One of the checks couldn't run.", claim())];
    default:
      return null;
  }
}

export const finding = (inquiry, match) =>
  h(
    "p.finding",
    { role: "status", class: inquiry.standing.toLowerCase() },
    explanation(inquiry, match),
  );

/** The first entry that is wrong, if there is one. */
export const flawedEntry = (inquiry) => inquiry.flaws[0]?.version ?? null;

export const banner = (inquiry, match, ...more) =>
  h(
    "section.panel.judgement",
    { class: inquiry.standing.toLowerCase() },
    h("h2", headline(inquiry, match)),
    finding(inquiry, match),
    more,
  );
