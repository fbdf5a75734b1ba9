// Effects as sentences.

import { h } from "../dom.js";

const MOST_ENTRIES = 40;

/** Whose turn it is shows on the seats, so it would only clutter the story. */
export const isWorthTelling = (effect) => effect.__typename !== "SeatsAwaited";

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
            effects.filter(isWorthTelling).map(({ text }) => h("span", text, " ")),
          ),
        ),
    ),
  );

export const howToPlay = ({ rules }) =>
  Object.keys(rules).length > 0 &&
  h(
    "details.panel.rules",
    h("summary", "How to play"),
    h(
      "dl",
      Object.entries(rules).map(([id, words]) => [h("dt.tag", id), h("dd", words)]),
    ),
  );
