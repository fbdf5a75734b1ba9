// A bare graphql-transport-ws client, so that the load costs little of the shared cores.
import { WebSocket } from "../../clients/javascript/src/node/web-socket.js";
import { post } from "./http.mjs";

export async function signIn(url) {
  const query = 'mutation { createGuest(name: "Guest") { token } }';
  return dataOf(await post({ url }, "/graphql", { query })).token;
}

export async function connect(url, token) {
  const socket = new WebSocket(`${url.replace("http", "ws")}/graphql`, "graphql-transport-ws");
  const listeners = new Map();
  let count = 0;
  await new Promise((acknowledged, failed) => {
    socket.on("error", failed);
    socket.on("close", (code, reason) => {
      throw new Error(`The server closed a socket: ${code} ${reason}`);
    });
    socket.on("open", () => {
      socket.send(JSON.stringify({ type: "connection_init", payload: { authorization: `Bearer ${token}` } }));
    });
    socket.on("message", (frame) => {
      const { type, id, payload } = JSON.parse(frame);
      if (type === "connection_ack") acknowledged();
      else if (type === "next") listeners.get(id)(payload);
      else if (type === "error") listeners.get(id)({ errors: payload });
      if (type === "complete" || type === "error") listeners.delete(id);
    });
  });

  function subscribe(query, variables, listener) {
    const id = `${count++}`;
    listeners.set(id, listener);
    socket.send(JSON.stringify({ type: "subscribe", id, payload: { query, variables } }));
  }

  const request = (query, variables) => new Promise((answered) => subscribe(query, variables, answered));
  const ask = async (query, variables) => dataOf(await request(query, variables));
  const ping = () => socket.send('{"type":"ping"}');
  return { url, token, subscribe, request, ask, ping };
}

export function dataOf({ data, errors }) {
  if (errors) throw new Error(JSON.stringify(errors));
  return Object.values(data)[0];
}
