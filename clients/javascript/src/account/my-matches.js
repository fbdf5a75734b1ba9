import { hasCode } from "../errors.js";

/** Every page of `myMatches`. `filter` holds its arguments. */
export async function myMatches(client, filter, selection) {
  const query = `query(
    $status: MatchStatus, $awaitingMe: Boolean! = false, $invitations: Boolean! = false, $after: String
  ) { myMatches(status: $status, awaitingMe: $awaitingMe, invitations: $invitations, after: $after) {
    nodes { ${selection} } pageInfo { hasNextPage endCursor } } }`;
  const matches = [];
  for (let after = null; ;) {
    const { nodes, pageInfo } = (await client.request(query, { ...filter, after })).myMatches;
    matches.push(...nodes);
    if (!pageInfo.hasNextPage) return matches;
    after = pageInfo.endCursor;
  }
}

/** The ids of unfinished matches. Waiting ones are read first, so none that starts is missed. */
export async function unfinishedMatchIds(client) {
  const waiting = await myMatches(client, { status: "WAITING" }, "matchId");
  const playing = await myMatches(client, { status: "PLAYING" }, "matchId");
  return [...new Set([...waiting, ...playing].map(({ matchId }) => matchId))];
}

export async function hasEndedForHer(client, id) {
  try {
    const { match } = await client.request("query($id: ID!) { match(id: $id) { status } }", { id });
    return match.status === "FINISHED" || match.status === "ABANDONED";
  } catch (error) {
    if (error.reason === "MATCH_PRIVATE" || hasCode(error, "NOT_FOUND")) return true;
    throw error;
  }
}
