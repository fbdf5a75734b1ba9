// Asks twice through Apollo's persisted-query link. Run from the Apollo example's folder, on
// standard input, with a URL and the method for hashes.
import { createHash } from "node:crypto";

import { ApolloClient, HttpLink, InMemoryCache, gql } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";

const [uri, method] = process.argv.slice(2);
const methods = [];
const noting = (url, options) => methods.push(options.method) && fetch(url, options);
const link = new PersistedQueryLink({
  sha256: (query) => createHash("sha256").update(query).digest("hex"),
  useGETForHashedQueries: method === "GET",
}).concat(new HttpLink({ uri, fetch: noting }));
const client = new ApolloClient({ link, cache: new InMemoryCache() });

const answers = [];
for (const query of [gql("{ games { id } }"), gql("{ games { name } }")]) {
  answers.push((await client.query({ query })).data.games.length > 0);
}
console.log(JSON.stringify({ answers, methods }));
