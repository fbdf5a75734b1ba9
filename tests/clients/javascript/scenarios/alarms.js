// A store that remembers something else is, to the client, a server that said something else before.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Outline } from "../node_modules/fairtable-client/src/outline.js";
import { device, guest, intercepting, pair, started } from "./company.js";

const OTHER = "f".repeat(64);
const alarm = (reason) => ({ name: "Alarm", reason });

const remember = (client, match, name, value) =>
  client.store.set(`players/${client.id}/matches/${match.id}/${name}`, JSON.stringify(value));

const MEMORIES = [
  ["HISTORY_CHANGED", `receipts/2-${OTHER}`, { version: 2, hash: OTHER, receipt: "" }],
  ["HISTORY_CHANGED", `receipts/99-${OTHER}`, { version: 99, hash: OTHER, receipt: "" }],
  ["COMMITMENT_CHANGED", "commitment", OTHER],
  ["SEAT_CHANGED", "entropy/tea", "tea"],
];

for (const [reason, name, value] of MEMORIES) {
  test(`${reason} is raised for ${name.slice(0, 11)}, and outlasts a restart`, async () => {
    const { ada, hers } = await pair();
    await remember(ada, hers, name, value);
    await assert.rejects(ada.openMatch(hers.id), { ...alarm(reason), matchId: hers.id });
    await assert.rejects(hers.play("spin"), alarm(reason));

    const restarted = device({ store: ada.store });
    await assert.rejects(restarted.openMatch(hers.id), alarm(reason));
    const despite = await restarted.openMatch(hers.id, { despiteAlarm: true });
    await assert.rejects(despite.play("spin"), alarm(reason));
    const { effects } = await despite.resign();
    assert.deepEqual(
      effects.map((effect) => effect.__typename),
      ["PlayerResigned", "MatchFinished"],
    );
  });
}

const LIES = [
  ["BAD_RECEIPT", ({ missed }) => (missed.nodes[1].publicEffects = null)],
  ["BAD_RECEIPT", ({ missed }) => (missed.nodes[1].publicEffects = "[]")],
  [
    "BAD_RECEIPT",
    ({ missed }) =>
      (missed.nodes[1].receipt = missed.nodes[1].receipt.replace(/[^.]+$/, "A".repeat(86))),
  ],
  ["HISTORY_CHANGED", ({ missed }) => missed.nodes.splice(2, 1)],
  ["HISTORY_CHANGED", (match) => (match.hash = OTHER)],
  ["COMMITMENT_CHANGED", (match) => (match.seed = OTHER)],
  ["NOT_ASKED", (match) => match.legalMoves.push({ notation: "spin" })],
];

test("an answer that contradicts its own receipts or entries raises an alarm", async () => {
  const { bea, hers } = await pair();
  const secret = await bea.secret();
  for (const [reason, lie] of LIES) {
    const other = device();
    await other.recover(secret);
    const tell = async (_, send) => {
      const answer = await send();
      if (answer.data.match.missed) lie(answer.data.match);
      return answer;
    };
    await assert.rejects(
      intercepting(tell, () => other.openMatch(hers.id)),
      alarm(reason),
    );
  }
});

test("an alarm in mid-match ends its streams", async () => {
  const { ada, hers } = await pair();
  const { version } = hers.view;
  const [{ receipt }] = await ada.receipts(hers.id);
  const swap = async (_, send) => {
    const answer = await send();
    if (answer.data.update) answer.data.update.entry.receipt = receipt;
    return answer;
  };
  const expected = { ...alarm("BAD_RECEIPT"), version: version + 1 };
  await assert.rejects(
    intercepting(swap, () => hers.play("spin")),
    expected,
  );
  await assert.rejects(hers.finished(), expected);
  await assert.rejects(hers.turns().next(), expected);
});

test("a seat that she asked to sign for may not be unsigned", async () => {
  const hosts = await (await guest()).createMatch({ game: "glamour", seats: 2 });
  const bea = await guest("Bea");
  await started(await bea.joinMatch({ inviteCode: hosts.view.inviteCode, signs: false }));
  await remember(bea, hosts, "signs", true);
  await assert.rejects(bea.openMatch(hosts.id), alarm("SEAT_CHANGED"));
});

test("another commitment than this device's counts only once she vouches for it", async () => {
  const { ada, hers } = await pair();
  hers.close();
  await remember(ada, hers, "nonces/1", "0".repeat(32));
  await assert.rejects(ada.openMatch(hers.id), alarm("COMMITTED_ELSEWHERE"));
  await ada.acceptOtherDevice(hers.id);
  await (await ada.openMatch(hers.id)).play("spin");
});

test("a share is skipped only when a decision of hers ends, and then only one", () => {
  const awaiting = (seat, since) => ({ type: "SeatsAwaited", waits: [{ seat, since }] });
  const skip = (shareNumber) => ({ type: "ShareSkipped", seat: 0, shareNumber });
  const outline = new Outline();
  const opening = [
    { type: "SeatTaken", seat: 0 },
    { type: "SignerSeated", seat: 0 },
    awaiting(0, 1),
  ];
  for (const effect of opening) outline.note(effect, 1);
  assert.equal(outline.falseShareIn([skip(1), awaiting(1, 2)]), undefined);
  assert.ok(outline.falseShareIn([skip(1023), awaiting(1, 2)]));
  assert.ok(outline.falseShareIn([skip(1), skip(1), awaiting(1, 2)]));
  assert.ok(outline.falseShareIn([skip(1), awaiting(0, 1)]));
  outline.note(awaiting(1, 2), 2);
  assert.ok(outline.falseShareIn([skip(1), awaiting(0, 3)]));
});
