// Any value on a table, with a label on each part and a player's name for each seat.

import { h } from "../../dom.js";
import { seatName, spelledOut } from "../../words.js";
import { aboutField } from "./introspection.js";

const NAMES_A_SEAT = /^seats?$|Seats?$/;
const DESCRIBES_A_SEAT = /^The seats? /;
const HAS_ONE_FOR_EACH_SEAT = /\b(each|every|per|by) (seat|player)|seat order/i;

const chip = (text) => h("bdi.chip", text);
const labelled = (pairs) => pairs.map(([label, value]) => h("div", h("dt", label), h("dd", value)));

function list(items, field, match) {
  if (items.length === 0) return h("span.quiet", "None");
  const shownItem = (item) => shown(item, { ...field, isItem: true }, match);
  const isBySeat =
    !field.isItem &&
    items.length === match.seats.length &&
    HAS_ONE_FOR_EACH_SEAT.test(field.description);
  const owner = (index) => seatName(match.seats[index]) + (index === match.mySeat ? " (you)" : "");
  return isBySeat
    ? h("dl.row", labelled(items.map((item, index) => [owner(index), shownItem(item)])))
    : h(
        "ol.row",
        items.map((item) => h("li", shownItem(item))),
      );
}

function shown(value, field, match) {
  if (value === null)
    return h("span.chip.quiet", /hidden|secret/i.test(field.description) ? "Hidden" : "None");
  if (Array.isArray(value)) return list(value, field, match);
  if (typeof value === "boolean") return chip(value ? "Yes" : "No");
  if (value.__typename === "PersonalText") return chip(value.text ?? "Private or erased");
  if (typeof value === "object") return fieldsOf(value, match);
  if (field.isEnum) return chip(spelledOut(value));
  const isSeat = NAMES_A_SEAT.test(field.name) || DESCRIBES_A_SEAT.test(field.description);
  return chip(isSeat && match.seats[value] ? seatName(match.seats[value]) : value);
}

export function fieldsOf(value, match) {
  const names = Object.keys(value).filter((name) => name !== "__typename");
  const pair = (name) => [
    spelledOut(name).replace(/\bseat/, "player").replace(/^Seat/, "Player"),
    shown(value[name], aboutField(value, name), match),
  ];
  return h("dl.fields", labelled(names.map(pair)));
}
