import assert from "node:assert/strict";
import { test } from "node:test";

import { ApiError } from "fairtable-client";

import { collect, device, guest, intercepting, line, pair, playOn, started } from "./company.js";

const versionsUpTo = (last) => Array.from({ length: last }, (_, index) => index + 1);

test("each entry comes once and in order through cut connections, with hidden moves", async () => {
  const { url, cut } = await line();
  const changes = [];
  const ada = await guest("Ada", { url, onConnectionChange: (isUp) => changes.push(isUp) });
  const hers = await ada.createMatch({ game: "wishes", seats: 3 });
  const rivals = await (await guest("Bea")).joinMatch({ inviteCode: hers.view.inviteCode });
  await hers.addBot();
  let moves = 0;
  const [entries] = await Promise.all([
    collect(hers.entries()),
    playOn(hers, () => [2, 5].includes(++moves) && cut()),
    playOn(rivals),
  ]);
  assert.equal(hers.view.status, "FINISHED");
  assert.deepEqual(
    entries.map(({ version }) => version),
    versionsUpTo(hers.view.version),
  );
  assert.deepEqual([changes[0], changes.at(-1)], [false, true]);
  assert.equal(hers.view.table.diaries.length, 3);
  const { findings, receipts } = await hers.verify();
  assert.deepEqual([findings, receipts.length], [[], entries.length]);
});

test("a socket that falls silent is replaced", async () => {
  const { url, silence } = await line();
  const { hers, rivals } = await pair({}, { url, heartbeatSeconds: 1 });
  silence();
  await rivals.resign();
  assert.equal((await hers.finished()).standings[0].seat, 0);
});

test("a move whose answer is lost is sent again unchanged, and counts once", async () => {
  const { hers } = await pair();
  const { version } = hers.view;
  const sent = [];
  const loseTheFirst = async (body, send) => {
    const answer = await send();
    if (body.variables.proof && sent.push(body) === 1) throw new TypeError("fetch failed");
    return answer;
  };
  const entry = await intercepting(loseTheFirst, () => hers.play("spin"));
  assert.deepEqual(sent, [sent[0], sent[0]]);
  assert.deepEqual([entry.version, hers.view.version], [version + 1, version + 1]);
});

test("a refusal has the server's code, reason and field, and gives no share away", async () => {
  const { ada, hers, rivals } = await pair();
  const proofs = [];
  const note = (body, send) => [proofs.push(body.variables.proof), send()][1];
  await intercepting(note, async () => {
    await assert.rejects(hers.play("fly"), {
      name: "ApiError",
      code: "ILLEGAL_MOVE",
      field: "move",
    });
    await assert.rejects(hers.play("spin", { text: "Go!" }), { reason: "VALUE_UNWANTED" });
    await assert.rejects(rivals.play("spin"), { code: "NOT_YOUR_TURN" });
  });
  assert.deepEqual(proofs.filter(Boolean), []);
  const tooMany = ada.createMatch({ game: "glamour", seats: 9 });
  await assert.rejects(tooMany, { code: "BAD_INPUT", reason: "OUT_OF_RANGE", field: "seats" });
});

test("a server that stays away is UNAVAILABLE once the retries run out", async () => {
  const client = device({ retrySeconds: 0.3 });
  const asking = intercepting(
    () => Promise.reject(new TypeError()),
    () => client.signInAsGuest("Ada"),
  );
  await assert.rejects(
    asking,
    (error) => error instanceof ApiError && error.code === "UNAVAILABLE",
  );
});

test("an unsigned match gets each player's entropy, and the caller's own selection", async () => {
  const { ada, hers } = await pair({ signed: false });
  const select = { match: "rated seats { addedEntropy }", entry: "when: at" };
  const again = await ada.openMatch(hers.id, { select });
  assert.deepEqual(
    again.view.seats.map((seat) => seat.addedEntropy),
    [true, true],
  );
  const entry = await again.play(again.legalMoves[0]);
  assert.deepEqual(
    [again.view.signed, entry.when, await again.canSign()],
    [false, entry.at, false],
  );
  assert.deepEqual((await again.verify()).findings, []);
});

test("a rematch is signed too, and a resignation carries her signature", async () => {
  const { ada, bea, hers, rivals } = await pair();
  const { effects } = await hers.resign();
  assert.equal(effects[0].__typename, "ProofAccepted");
  await rivals.finished();
  const again = await Promise.all([ada.rematch(hers.id), bea.rematch(hers.id)]);
  assert.deepEqual(
    (await started(again[0])).seats.map((seat) => seat.signs),
    [true, true],
  );
});

test("closing a match ends its streams quietly", async () => {
  const { ada, hers } = await pair();
  const stop = new AbortController();
  const again = await ada.openMatch(hers.id, { signal: stop.signal });
  const updates = collect(again.updates());
  stop.abort();
  assert.equal((await updates).at(-1).match, again.view);
  await assert.rejects(again.finished(), /closed/);
});
