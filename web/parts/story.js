// Effects as sentences.

import { h } from "../dom.js";
import { listed, seatName } from "../words.js";
import { sidesOf } from "./sides.js";

const MOST_ENTRIES = 40;

// Setting the table, and whose turn it is. The replay shows these too.
const PLUMBING = new Set(
  `MatchOpened MatchArranged RatingWaived OptionsChosen HostNamed FirstSeatNamed FirstSeatCleared
  SeatOffered SeatReserved SeatTaken SeatFreed SeatDeclined SeatsAwaited SeatsRemoved
  TimeoutsForfeit`.split(/\s+/),
);

export const isWorthTelling = (effect) => !effect.isTechnical && !PLUMBING.has(effect.__typename);

/** Puts players' names in a sentence, where the server names seats by character or number. */
export const withSeatNames = (text, seats) =>
  text.replace(/\b[Ss]eat (\d+)\b/g, (words, index) =>
    seats[index] && !seats[index].character ? seatName(seats[index]) : words,
  );

function withNames(seats, { __typename, text }) {
  if (__typename !== "TeamsNamed") return withSeatNames(text, seats);
  const teams = sidesOf(seats).filter((side) => side.length > 1);
  return teams.map((team) => `${listed(team.map(seatName))} are a team.`).join(" ");
}

/** The entries, from the first, with each effect's `text` as people would say it. */
export function retold(drawing, { seats }, entries) {
  const effects = entries.flatMap((entry) => entry.effects);
  const own = drawing.retell?.(effects) ?? new Map();
  const said = (effect) => ({ ...effect, text: own.get(effect) ?? withNames(seats, effect) });
  return entries.map((entry) => ({ ...entry, effects: entry.effects.map(said) }));
}

export const story = (entries) =>
  h(
    "section.panel.story",
    h("h2", { id: "story-title" }, "The story so far"),
    h(
      "ol",
      { tabindex: 0, "aria-labelledby": "story-title" },
      entries
        .filter(({ effects }) => effects.some(isWorthTelling))
        .slice(-MOST_ENTRIES)
        .reverse()
        .map(({ version, effects }) =>
          h(
            "li",
            { key: version },
            effects
              .filter(isWorthTelling)
              .map(({ text, isSeenByAll }) => h("span", { class: !isSeenByAll && "secret" }, text, " ")),
          ),
        ),
    ),
  );

/** The story without anyone's secrets, for a screen that several children watch. */
export function publicStory(drawing, match, entries) {
  const open = entries.map((entry) => ({ ...entry, effects: entry.effects.filter((one) => one.isSeenByAll) }));
  return story(retold(drawing, match, open));
}

export const howToPlay = ({ rules }) =>
  Object.keys(rules).length > 0 &&
  h(
    "details.panel.rules",
    h("summary", "How to play"),
    h(
      "ol",
      Object.values(rules).map((words) => h("li", words)),
    ),
  );
