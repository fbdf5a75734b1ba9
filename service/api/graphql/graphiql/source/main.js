/* global document, location */
import { createGraphiQLFetcher } from "@graphiql/toolkit";
import { GraphiQL } from "graphiql";
import { createClient } from "graphql-ws";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import "graphiql/style.css";

const WELCOME = `# Run SignIn, and put its token into the Headers pane below:
#   { "Authorization": "Bearer <token>" }
# Queries, mutations and subscriptions then all run as that guest.

mutation SignIn {
  createGuest(name: "Ada") {
    token
  }
}

query Games {
  games {
    id
    name
    minSeats
    maxSeats
  }
}
`;

const url = location.origin + location.pathname;

// A socket signs in once, so each run gets its own, with the headers as they then stand.
function fetcher(request, options) {
  const wsClient = createClient({
    url: url.replace(/^http/, "ws"),
    connectionParams: options?.headers ?? {},
  });
  return createGraphiQLFetcher({ url, wsClient, enableIncrementalDelivery: false })(request, options);
}

createRoot(document.getElementById("graphiql")).render(
  createElement(GraphiQL, { fetcher, defaultQuery: WELCOME, defaultEditorToolsVisibility: "headers" }),
);
