// The terms of a match: choosing a game's options, and showing them to whoever may sit down.

import { h } from "../dom.js";
import { period, spelledOut } from "../words.js";
import { select } from "./forms.js";

export const TERMS = "clockSeconds bank { seconds incrementSeconds } onTimeout options rated";

export const bankInWords = ({ seconds, incrementSeconds: more }) =>
  `${period(seconds)} each${more ? `, plus ${period(more)} a turn` : ""}`;

const valueInWords = (value) =>
  typeof value === "boolean" ? (value ? "yes" : "no") : spelledOut(String(value));

export const terms = ({ clockSeconds, bank, onTimeout, options, rated }, ...more) =>
  h(
    "ul.terms",
    { "aria-label": "How it is played" },
    [
      clockSeconds ? `${period(clockSeconds)} for each move` : !bank && "No clock",
      bank && bankInWords(bank),
      onTimeout === "FORFEIT" && "Run out of time, and you lose",
      ...Object.entries(options ?? {})
        .filter(([, value]) => value !== null)
        .map(([name, value]) => `${spelledOut(name)}: ${valueInWords(value)}`),
      rated ? "Counts for the leaderboard" : "Just for fun",
      ...more,
    ].map((term) => term && h("li.tag", term)),
  );

/** Each option as { name, usual, kind }, where `kind` is the schema of its value if it has one. */
const optionsOf = ({ optionsSchema: schema }) =>
  Object.entries(schema?.properties ?? {}).map(([name, property]) => {
    const kind = property.anyOf?.find(({ type }) => type !== "null") ?? property;
    const named = kind.$ref && schema.$defs[kind.$ref.split("/").at(-1)];
    return { name, usual: property.default, kind: named ?? kind };
  });

function optionField({ name, usual, kind }) {
  const props = { name: `option ${name}` };
  if (kind.type === "integer") {
    const range = { type: "number", inputmode: "numeric", min: kind.minimum, max: kind.maximum };
    const input = h("input", { ...props, ...range, placeholder: usual ?? "As usual" });
    return h("label", spelledOut(name), input);
  }
  const values = kind.enum ?? [true, false];
  const choices = values.map((value) => [JSON.stringify(value), valueInWords(value)]);
  if (usual === null) choices.unshift(["null", "As usual"]);
  return select(spelledOut(name), props, choices, JSON.stringify(usual));
}

export const optionFields = (game) => optionsOf(game).map(optionField);

/** The options that the host changed, or null. */
export function chosenOptions(game, fields) {
  const changed = optionsOf(game).flatMap(({ name, usual, kind }) => {
    const typed = fields[`option ${name}`];
    if (!typed) return [];
    const value = kind.type === "integer" ? Number(typed) : JSON.parse(typed);
    return value === usual ? [] : [[name, value]];
  });
  return changed.length > 0 ? Object.fromEntries(changed) : null;
}
