// A match's history as one viewer saw it, fetched as the scrubber asks for it.

import { follow, readEntries, readMatch } from "../../api/matches.js";

/** `viewer` is {}, { asSeat } or { wholeTruth }. */
export async function reelOf({ matchId, version }, fields, viewer) {
  const entries = await readEntries(matchId, `${fields.entry} receipt`, { ...viewer, version });
  const frames = new Map();
  return {
    entries,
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
