// Players on the server that the Python side started, and a line between them that can be cut.

import { once } from "node:events";
import net from "node:net";
import { after } from "node:test";

import { Client, MemoryStore } from "fairtable-client";

import { Socket } from "../node_modules/fairtable-client/src/connection/socket.js";

export const { SERVER_URL, SERVICE_TOKEN } = process.env;

const opened = [];
after(() => opened.forEach((one) => one.close()));

export function device({ url = SERVER_URL, store = new MemoryStore(), ...options } = {}) {
  opened.push(Object.assign(new Client(url, { store, ...options }), { store }));
  return opened.at(-1);
}

export async function guest(name = "Ada", options = {}) {
  const client = device(options);
  client.id = (await client.signInAsGuest(name)).id;
  return client;
}

export const started = (match) => match.until(({ status }) => status === "PLAYING");

/** Two guests in a running match, in which the host moves first. */
export async function pair(terms = {}, options = {}) {
  const [ada, bea] = [await guest("Ada", options), await guest("Bea")];
  const hers = await ada.createMatch({ game: "friends-forever", seats: 2, firstSeat: 0, ...terms });
  const rivals = await bea.joinMatch({ inviteCode: hers.view.inviteCode });
  await Promise.all([hers, rivals].map(started));
  return { ada, bea, hers, rivals };
}

export async function playOn(match, beforeMove = () => {}) {
  for await (const [move] of match.turns()) {
    beforeMove();
    await match.play(move, { text: move.textUse === "REQUIRED" ? "A comet" : null });
  }
}

export async function collect(stream, count = Infinity) {
  const items = [];
  for await (const item of stream) if (items.push(item) === count) break;
  return items;
}

/** While `work` runs, `intercept(body, send)` answers each query and command. */
export async function intercepting(intercept, work) {
  const { fetch } = globalThis;
  const { ask } = Socket.prototype;
  Socket.prototype.ask = async function (body, signal) {
    const send = () => ask.call(this, body, signal);
    const answering = Promise.resolve(intercept(body, send));
    return answering.catch((error) => (error instanceof TypeError ? null : Promise.reject(error)));
  };
  globalThis.fetch = async (url, options) => {
    if (!options.body) return fetch(url, options);
    const send = async () => (await fetch(url, options)).json();
    return Response.json(await intercept(JSON.parse(options.body), send));
  };
  try {
    return await work();
  } finally {
    globalThis.fetch = fetch;
    Socket.prototype.ask = ask;
  }
}

/** `cut` closes every connection. `silence` leaves the sockets open, and passes nothing more. */
export async function line() {
  const links = new Set();
  const listener = net.createServer((near) => {
    const far = net.connect(new URL(SERVER_URL).port, "127.0.0.1");
    const link = { near, far };
    links.add(link);
    near.once("data", (start) => (link.isSocket = /upgrade: websocket/i.test(start)));
    near.pipe(far).pipe(near);
    for (const end of [near, far]) end.on("error", () => {});
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const cut = () => links.forEach(({ near, far }) => [near.destroy(), far.destroy()]);
  const silence = () => links.forEach(({ isSocket, near, far }) => isSocket && far.unpipe(near));
  opened.push({ close: () => [listener.close(), cut()] });
  return { url: `http://127.0.0.1:${listener.address().port}`, cut, silence };
}
