// A match's history through one pair of eyes, fetched as the scrubber asks for it.

import { follow, readEntries, readMatch } from "../../api/matches.js";

/** `eyes` is {}, { asSeat } or { wholeTruth }. */
export async function reelOf({ matchId, version }, fields, eyes) {
  const entries = await readEntries(matchId, `${fields.entry} receipt`, { ...eyes, version });
  const frames = new Map();
  return {
    entries,
    async frame(version) {
      if (!frames.has(version))
        frames.set(version, await readMatch(matchId, fields.match, { ...eyes, version }));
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
