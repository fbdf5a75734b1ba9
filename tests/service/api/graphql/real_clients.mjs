// Drives a server with the reference JavaScript clients: node real_clients.mjs URL audit|ws|sse
import { auditServer } from "graphql-http";
import { createClient as sseClient } from "graphql-sse";
import { createClient as wsClient } from "graphql-ws";
import WebSocket from "ws";

const [url, task] = process.argv.slice(2);

const connect = {
  ws: (headers) => wsClient({ url: url.replace("http", "ws"), webSocketImpl: WebSocket, connectionParams: headers, lazyCloseTimeout: 500 }),
  sse: (headers) => sseClient({ url, headers }),
}[task];

function dataOf(result) {
  if (result.errors) throw new Error(JSON.stringify(result.errors));
  return Object.values(result.data)[0];
}

async function ask(client, query, variables) {
  const results = [];
  for await (const result of client.iterate({ query, variables })) results.push(dataOf(result));
  return results[0];
}

async function guest(name) {
  const query = "mutation($name: String!) { createGuest(name: $name) { token } }";
  const { token } = await ask(connect({}), query, { name });
  return connect({ authorization: `Bearer ${token}` });
}

// She learns that it is her turn only from the subscription.
async function playSeat(client, matchId) {
  const query = `subscription($matchId: ID!) { matchUpdates(matchId: $matchId, afterVersion: 0) {
    match { version status legalMoves { notation } } } }`;
  const seen = [];
  for await (const result of client.iterate({ query, variables: { matchId } })) {
    const { match } = dataOf(result);
    seen.push(match);
    if (match.legalMoves.length) {
      const move = match.legalMoves[match.version % match.legalMoves.length].notation;
      const input = { matchId, move, seenVersion: match.version };
      await ask(client, "mutation($input: PlayInput!) { play(input: $input) { __typename } }", { input });
    }
  }
  return { versions: seen.map(({ version }) => version), status: seen.at(-1).status };
}

async function playMatch() {
  const [host, rival] = [await guest("Ada"), await guest("Bea")];
  const { match } = await ask(
    host,
    'mutation { createMatch(input: {game: "friends-forever", seats: 2}) { match { matchId inviteCode } } }',
  );
  const join = "mutation($code: String) { joinMatch(input: {inviteCode: $code}) { __typename } }";
  await ask(rival, join, { code: match.inviteCode });
  return Promise.all([host, rival].map((client) => playSeat(client, match.matchId)));
}

async function audit() {
  return (await auditServer({ url })).map(({ name, status, reason }) => ({ name, status, reason }));
}

console.log(JSON.stringify(await (task === "audit" ? audit() : playMatch())));
