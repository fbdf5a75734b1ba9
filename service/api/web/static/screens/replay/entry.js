// One entry: who did what, and the rule behind each effect.

import { h } from "../../dom.js";
import { moment, seatName } from "../../words.js";

function author({ by, seat }, seats) {
  const name = seat === null ? "A player" : seatName(seats[seat]);
  const others = {
    BOT: `A bot, as ${name}`,
    CLOCK: `The clock, for ${name}`,
    REFEREE: "A referee",
    SYSTEM: "The server",
  };
  return others[by] ?? name;
}

export function entryPanel({ rules }, { matchId, seats }, entry, last, ...more) {
  const { version, effects, move, text, at } = entry;
  const effectRow = ({ text, rule }, index) =>
    h(
      "li",
      h("span", text),
      rule && h("span.tag", rule),
      rule !== effects[index - 1]?.rule && rules[rule] && h("small", rules[rule]),
    );
  return h(
    "section.panel.entry",
    h(
      "div.headline",
      h("h2", `Entry ${version} of ${last}`),
      h("a", { href: `#/replay/${matchId}/${version}` }, "Link to this entry"),
    ),
    h(
      "p",
      h("b", author(entry, seats), move && `: ${move.label}`),
      h("br"),
      h("small", moment(at)),
    ),
    text && h("blockquote", h("bdi", text)),
    h("ol.effects", effects.map(effectRow)),
    more,
  );
}
