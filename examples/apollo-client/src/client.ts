// Apollo's links and cache, set up for Fairtable.
import { ApolloClient, ApolloLink, HttpLink, InMemoryCache } from "@apollo/client";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { OperationTypeNode } from "graphql";
import { createClient } from "graphql-ws";
import { map } from "rxjs";
import { WebSocket } from "ws";

import generated, { LiveMatchDocument, MatchUpdatesDocument } from "./generated.js";

// Browsers and Node 22 have their own.
if (!("WebSocket" in globalThis)) Object.assign(globalThis, { WebSocket });

export function connect(url: string, token?: string): ApolloClient {
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  const socket = createClient({
    url: url.replace(/^http/, "ws"),
    connectionParams: headers,
    // Its own retries would send the first `afterVersion` again, and so repeat entries.
    retryAttempts: 0,
  });
  return new ApolloClient({
    link: ApolloLink.split(
      ({ operationType }) => operationType === OperationTypeNode.SUBSCRIPTION,
      new GraphQLWsLink(socket),
      new HttpLink({ uri: url, headers }),
    ),
    // Without `possibleTypes`, a fragment on Table, Move, Effect or Edition matches nothing.
    cache: new InMemoryCache({ possibleTypes: generated.possibleTypes }),
  });
}

/** Every update until the match is over. It keeps the LiveMatch query fresh. */
export const follow = (client: ApolloClient, id: string) =>
  client.subscribe({ query: MatchUpdatesDocument, variables: { id } }).pipe(
    map(({ data, error }) => {
      if (error) throw error;
      const { match } = data!.matchUpdates;
      client.writeQuery({ query: LiveMatchDocument, variables: { id }, data: { match } });
      return data!.matchUpdates;
    }),
  );
