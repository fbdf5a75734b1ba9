import assert from "node:assert/strict";
import { test } from "node:test";

import { SERVICE_TOKEN, collect, device, guest, line, started } from "./company.js";

test("two seekers meet in a signed match, and a cancelled seek meets nobody", async () => {
  const terms = { game: "glamour", seats: 2, clockSeconds: 600 };
  assert.equal(await (await (await guest()).seekMatch(terms)).cancel(), null);
  const seeks = [await (await guest()).seekMatch(terms), await (await guest()).seekMatch(terms)];
  const [one, other] = await Promise.all(seeks.map((seek) => seek.met()));
  assert.equal(one.id, other.id);
  assert.equal((await started(one)).signed, true);
});

test("an invitation is listed and noticed, and can be declined or accepted", async () => {
  const [ada, bea, cat] = [await guest("Ada"), await guest("Bea"), await guest("Cat")];
  const match = await ada.createMatch({ game: "glamour", seats: 2 });
  await match.invite(bea.id);
  const [notice] = await collect(bea.myNotices(), 1);
  assert.deepEqual([notice.kind, notice.matchId], ["SEAT_OFFERED", match.id]);
  await bea.declineSeat(match.id);

  await match.invite(cat.id);
  for await (const matches of cat.myTurns()) if (matches.length > 0) break;
  const [{ matchId }] = await cat.invitations();
  assert.equal((await started(await cat.joinMatch({ matchId }))).mySeat, 1);
});

test("a service arranges a match once, and hears of it once through a cut", async () => {
  const { url, cut } = await line();
  const service = device({ url, token: SERVICE_TOKEN });
  const signedIn = [
    await service.signInPlayer("cup-1", "Ada"),
    await service.signInPlayer("cup-2", "Bea"),
  ];
  const players = signedIn.map(({ player }) => player.id);
  const terms = { game: "glamour", players, group: "cup", commandId: "round-1" };
  const { matchId } = await service.arrangeMatch(terms);
  assert.equal((await service.arrangeMatch(terms)).matchId, matchId);

  const seats = await Promise.all(
    signedIn.map(({ token }) => device({ token }).openMatch(matchId)),
  );
  const heard = [];
  for await (const notice of service.notices({ kinds: ["MATCH_STARTED", "MATCH_FINISHED"] })) {
    if (notice.group !== "cup") continue;
    if (heard.push(notice.kind) === 2) break;
    cut();
    await started(seats[0]);
    await seats[0].resign();
  }
  assert.deepEqual(heard, ["MATCH_STARTED", "MATCH_FINISHED"]);
  assert.deepEqual((await (await service.openMatch(matchId)).verify()).findings, []);
});
