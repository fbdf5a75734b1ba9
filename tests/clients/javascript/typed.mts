// Compiled under --strict against the installed package, and then run. Each line after
// `@ts-expect-error` must fail to compile.

import * as library from "fairtable-client";
import { Client, type LiveMatch, type Store } from "fairtable-client";
import { FileStore } from "fairtable-client/node";

export async function use(client: Client) {
  const store: Store = new FileStore("ada");
  const glamour = await client.createMatch({ game: "glamour", seats: 2 });
  const points: number | undefined = glamour.view.table?.wardrobes[0].points;
  // @ts-expect-error: that is a field of another game's table.
  void glamour.view.table?.gemsInCastle;
  for (const move of glamour.legalMoves) {
    if (move.__typename === "GlamourTakeRoad") await glamour.play(`go ${move.space}`);
    // @ts-expect-error: not every move has a space.
    void move.space;
  }
  const anyGame = await client.joinMatch({ inviteCode: "code" });
  if (anyGame.view.table?.__typename === "WishesTable") void anyGame.view.table.diaries;
  const plugIn = await client.createMatch({ game: "cups", seats: 2 });
  const summary: string | undefined = plugIn.view.table?.summary;
  // @ts-expect-error: a match needs its number of seats.
  await client.createMatch({ game: "wishes" });
  // @ts-expect-error: that command needs a seat.
  await client.command("removePlayer", { matchId: glamour.id });
  const [listed] = await client.myMatches<{ rated: boolean }>({ status: "PLAYING", select: "rated" });
  // @ts-expect-error: that is no status.
  await client.myMatches({ status: "OVER" });
  return [store, points, summary, listed.rated, listed.game.name];
}

// The types are written by hand, so the lists below must name just what they declare and the code has.
const exported: Record<keyof typeof library, 1> = {
  Alarm: 1,
  ApiError: 1,
  BrowserStore: 1,
  Client: 1,
  FairtableError: 1,
  MemoryStore: 1,
  SecretError: 1,
  UnreadableRecord: 1,
  WebhookError: 1,
  verifyRecord: 1,
  verifyWebhook: 1,
};
const ofClient: Record<keyof Client, 1> = {
  me: 1,
  signInAsGuest: 1,
  signInWithToken: 1,
  recover: 1,
  linkAccount: 1,
  signOut: 1,
  deleteMe: 1,
  secret: 1,
  secretSignsIn: 1,
  replaceSecret: 1,
  exportSecrets: 1,
  importSecret: 1,
  createMatch: 1,
  joinMatch: 1,
  rematch: 1,
  openMatch: 1,
  acceptOtherDevice: 1,
  seekMatch: 1,
  invitations: 1,
  myMatches: 1,
  declineSeat: 1,
  myTurns: 1,
  myNotices: 1,
  signInPlayer: 1,
  arrangeMatch: 1,
  notices: 1,
  receipts: 1,
  verifyMatch: 1,
  request: 1,
  subscribe: 1,
  command: 1,
  now: 1,
  close: 1,
};
const ofMatch: Record<keyof LiveMatch, 1> = {
  id: 1,
  view: 1,
  legalMoves: 1,
  optionalMoves: 1,
  lateMoves: 1,
  startEarly: 1,
  isOver: 1,
  alarm: 1,
  entries: 1,
  updates: 1,
  turns: 1,
  presence: 1,
  until: 1,
  finished: 1,
  play: 1,
  resign: 1,
  addBot: 1,
  invite: 1,
  leave: 1,
  canSign: 1,
  verify: 1,
  close: 1,
};
const ofView: Record<keyof LiveMatch["view"], 1> = {
  matchId: 1,
  status: 1,
  version: 1,
  signed: 1,
  mySeat: 1,
  waitingFor: 1,
  group: 1,
  reference: 1,
  game: 1,
  seats: 1,
  hash: 1,
  inviteCode: 1,
  hostSeat: 1,
  takesWords: 1,
  options: 1,
  scores: 1,
  seed: 1,
  seedCommitment: 1,
  standings: 1,
  table: 1,
  optionalMoves: 1,
  openMovePrompt: 1,
  legalMoves: 1,
};

function requireSame(declared: object, real: object) {
  const inherited = Object.getPrototypeOf(real);
  const isInstance = inherited !== null && inherited !== Object.prototype;
  const names = [
    ...Object.keys(real),
    ...(isInstance ? Object.getOwnPropertyNames(inherited) : []),
  ];
  const [one, other] = [Object.keys(declared), names.filter((name) => name !== "constructor")].map(
    (list) => list.sort().join(),
  );
  if (one !== other) throw new Error(`The types declare ${one}, but the code has ${other}.`);
}

const client = new Client("http://127.0.0.1:8000");
await client.signInAsGuest("Ada");
const match = await client.createMatch({ game: "wishes", seats: 3 });
requireSame(exported, library);
requireSame(ofClient, client);
requireSame(ofMatch, match);
requireSame(ofView, match.view);
client.close();
