// Crowds that do what the page does. Each scene marks where its measured parts begin and end.
import { setTimeout as sleep } from "node:timers/promises";
import { openTable } from "./fairtable.mjs";
import { mark, options, report } from "./figures.mjs";
import { get, post, postForText } from "./http.mjs";
import { newProbe } from "./probe.mjs";
import { connect, dataOf, signIn } from "./socket.mjs";
import { APOLLO } from "./traffic.mjs";

const { scene, url, crowd, seconds, refreshSeconds } = options;
const SETTLING_MS = 5000;
const [REFRESH_MS, ACCOUNT_MS] = refreshSeconds.map((each) => each * 1000);
const HEARTBEAT_MS = 15_000;
const ROW = `matchId status mySeat hostSeat rematchOf updatedAt clockSeconds game { id name }
  standings { seat place } seats {
    index reserved addedEntropy team away resigned forfeited openingStep deadline
    player { id name tag isBot } invitee { id name } character { key name } }`;

const ask = async (client, query, variables) => dataOf(await post(client, "/graphql", { query, variables }));
const guest = async () => ({ url, token: await signIn(url) });

async function many(count, make) {
  const made = [];
  let begun = 0;
  const work = async () => {
    while (begun < count) made.push(await make(begun++));
  };
  await Promise.all(Array.from({ length: 16 }, work));
  return made;
}

async function home() {
  const create = 'mutation { createMatch(input: {game: "glamour", seats: 4, visibility: PUBLIC}) { __typename } }';
  await many(20, async () => ask(await guest(), create));
  let onLobby;
  const players = await many(crowd, async () => {
    const socket = await connect(url, await signIn(url));
    socket.subscribe(`subscription { myTurns(first: 20, invitations: true) { nodes { ${ROW} } } }`, {}, dataOf);
    socket.subscribe("subscription { myNoticeUpdates { id cursor kind matchId } }", {}, dataOf);
    const lobby = `subscription { lobbyUpdates(first: 20) { nodes { ${ROW} } pageInfo { hasNextPage } } }`;
    socket.subscribe(lobby, {}, (result) => dataOf(result) && onLobby?.());
    await refresh(socket, 0);
    return socket;
  });
  // Real players arrive at different times, so their heartbeats are spread evenly.
  for (const [at, { ping }] of players.entries()) {
    setTimeout(() => (ping(), setInterval(ping, HEARTBEAT_MS)), (at * HEARTBEAT_MS) / crowd);
  }
  const [host, probe] = [await guest(), await newProbe(url, "health")];
  await sleep(Math.min(seconds * 1000, HEARTBEAT_MS) + SETTLING_MS);

  mark();
  await sleep(seconds * 1000);
  mark();
  const due = players.slice(0, Math.ceil((crowd * seconds * 1000) / REFRESH_MS));
  const refreshes = due.map((player, at) => sleep((at * REFRESH_MS) / crowd).then(() => refresh(player, at)));
  await Promise.all([sleep(seconds * 1000), ...refreshes]);
  mark();
  let missing = crowd;
  const heard = new Promise((resolve) => (onLobby = () => --missing || resolve()));
  return { wait: await probe(Promise.all([heard, ask(host, create)])) };
}

// The page reads a player's matches at each refresh, and her account at some of them.
const refresh = (player, number) =>
  Promise.all([
    ask(player, `{ myMatches(first: 6) { nodes { ${ROW} voided } pageInfo { hasNextPage endCursor } } }`),
    number % (ACCOUNT_MS / REFRESH_MS) === 0 && ask(player, "{ me { id name tag } myRoles }"),
  ]);

async function ending() {
  const table = await openTable(url, { traffic: "apollo" });
  const watched = await table.prepare();
  const match = await table.sit(watched);
  for (let moves = 0; moves < 40 && !match.isOver(); moves++) await match.move();
  const id = watched.matchId;

  async function check(viewer) {
    const read = async (selection) => {
      const query = `query($id: ID!) { match(id: $id) { ${selection} } }`;
      const text = await postForText(viewer, "/graphql", { query, variables: { id } });
      if (!text.endsWith("}}")) throw new Error(text);
    };
    const keys = get(viewer, "/.well-known/jwks.json");
    await Promise.all([read("record"), keys, read("audit { entriesChecked findings { version code } }")]);
  }

  const viewers = await many(crowd, async () => {
    const socket = await connect(url, await signIn(url));
    const ended = new Promise((resolve) =>
      socket.subscribe(APOLLO, { id }, (result) => dataOf(result).match.status === "PLAYING" || resolve()),
    );
    return { checked: ended.then(() => check(socket)) };
  });
  const probe = await newProbe(url, "move");
  const resign = (seat) => ask(seat, "mutation($id: ID!) { resign(input: {matchId: $id}) { __typename } }", { id });
  for (const seat of table.seats.slice(0, 2)) await resign(seat);
  await sleep(SETTLING_MS);

  mark();
  const all = Promise.all([resign(table.seats[2]), ...viewers.map(({ checked }) => checked)]);
  return { wait: await probe(all) };
}

// No two seeks have the same clock, so none is met.
async function seeks() {
  const EACH = 10;
  await many(crowd / EACH, async (number) => {
    const seeker = await guest();
    for (let count = 0; count < EACH; count++) {
      const terms = { game: "glamour", seats: 2, clockSeconds: 86_400 + number * EACH + count };
      const seek = await post(seeker, "/v1/me/seeks", terms);
      if (seek.status !== "OPEN") throw new Error(JSON.stringify(seek));
    }
  });
  await sleep(SETTLING_MS);
  mark();
  await sleep(seconds * 1000);
  return {};
}

report(await { home, ending, seeks }[scene]());
