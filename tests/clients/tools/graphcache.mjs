// Reports what urql's cache holds for the live table, under the recipe in ./recipe.js.
// It takes a URL, a token, and the id of a running match in which that player may spin.
import { Client, fetchExchange, gql, subscriptionExchange } from "@urql/core";
import { createClient } from "graphql-ws";
import WebSocket from "ws";

import { LIVE, POSITION, fairtableCache } from "./recipe.js";

const [url, token, id] = process.argv.slice(2);
const headers = { authorization: `Bearer ${token}` };
const socket = createClient({
  url: url.replace(/^http/, "ws"),
  webSocketImpl: WebSocket,
  connectionParams: headers,
});
const forwardSubscription = (request) => ({
  subscribe: (sink) => ({ unsubscribe: socket.subscribe(request, sink) }),
});
const client = new Client({
  url,
  fetchOptions: { headers },
  exchanges: [fairtableCache(), fetchExchange, subscriptionExchange({ forwardSubscription })],
});

async function answer(operation) {
  const { data, error } = await operation;
  if (error) throw error;
  return data;
}

const ask = (query, version) => answer(client.query(query, { id, version }));
const EARLIER = gql(
  `query ($id: ID!, $version: Int) { match(id: $id, version: $version) { ${POSITION} } }`,
);
const PLAY = gql(`mutation ($input: PlayInput!) { play(input: $input) { match { ${POSITION} } } }`);
const RESIGN = gql("mutation ($id: ID!) { resign(input: { matchId: $id }) { entry { version } } }");
const FOLLOW = gql(`subscription ($id: ID!) {
  matchUpdates(matchId: $id, afterVersion: 0) { match { ${POSITION} } } }`);

const shown = [];
const look = () => shown.push(client.readQuery(LIVE, { id }).data.match.version);
const spin = () =>
  answer(client.mutation(PLAY, { input: { matchId: id, move: "spin", commandId: "1" } }));

await ask(LIVE);
look();
await ask(EARLIER, 1);
look();
await spin();
look();
const last = (await answer(client.mutation(RESIGN, { id }))).resign.entry.version;
await new Promise((resolve) =>
  client
    .subscription(FOLLOW, { id })
    .subscribe(({ data }) => data?.matchUpdates.match.version === last && resolve()),
);
look();
await spin();
look();
console.log(JSON.stringify(shown));
await socket.dispose();
