// A match's history as one viewer saw it, fetched as the scrubber asks for it.

import { follow, readEntries, readMatch } from "../../api/matches.js";
import { retold } from "../../parts/story.js";
import { EFFECT_FIELDS } from "./effects.js";

/** A forged entry can make a game's drawing throw anything. The checks then name that entry. */
export function unlessForged(draw, otherwise) {
  try {
    return draw();
  } catch {
    return otherwise;
  }
}

/** Loads a match for replaying. `viewer` is {}, { asSeat } or { wholeTruth }. */
export async function reelOf(drawing, match, fields, viewer) {
  const { matchId, version } = match;
  const selection = `${fields.entry} ${EFFECT_FIELDS}`;
  const entries = await readEntries(matchId, selection, { ...viewer, version });
  const frames = new Map();
  return {
    entries: unlessForged(() => retold(drawing, match, entries), entries),
    effectsUpTo: (version) => entries.slice(0, version).flatMap(({ effects }) => effects),
    async frame(version) {
      if (!frames.has(version))
        frames.set(version, await readMatch(matchId, fields.match, { ...viewer, version }));
      return frames.get(version);
    },
  };
}

/** The scores after each entry. One subscription from the start is cheaper than a query for each. */
export async function scoreHistory({ matchId, version }, signal) {
  const history = [];
  const enough = new AbortController();
  signal.addEventListener("abort", () => enough.abort());
  const note = ({ match }) => {
    if (history.length < version) history.push(match.scores);
    if (history.length === version) enough.abort();
  };
  await follow({ matchId, version: 0 }, "match { scores }", note, enough.signal);
  return history;
}
