import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { SERVICE_TOKEN, device, guest, intercepting, pair } from "./company.js";

const sessionOf = async ({ store }) => JSON.parse(await store.get("session"));

const changeSession = async (client, changes) =>
  client.store.set("session", JSON.stringify({ ...(await sessionOf(client)), ...changes }));

test("her secret signs her in on a new device, however she types it, and signs her moves", async () => {
  const { ada, hers } = await pair();
  const other = device();
  const typed = ` ${(await ada.secret()).toLowerCase().replaceAll("-", " ")}\n`;
  assert.equal((await other.recover(typed)).id, ada.id);
  ada.close();
  const there = await other.openMatch(hers.id);
  await there.play("spin");
  assert.deepEqual((await there.verify()).findings, []);
  await assert.rejects(other.recover("not a secret"), { name: "SecretError", reason: "MALFORMED" });
});

test("a replaced secret signs nobody in, but is kept until its matches end", async () => {
  const { ada, hers } = await pair();
  const [old, fresh] = [await ada.secret(), await ada.replaceSecret()];
  assert.deepEqual(await ada.exportSecrets(), [fresh, old]);
  assert.ok(!(await ada.store.keys("")).join(" ").includes(old));
  await assert.rejects(device().recover(old), { name: "ApiError" });

  const other = device();
  await other.recover(fresh);
  const there = await other.openMatch(hers.id);
  assert.equal(await there.canSign(), false);
  await assert.rejects(there.play("spin"), { name: "SecretError", reason: "MISSING" });
  await other.importSecret(old);
  await there.play("spin");

  await there.resign();
  assert.deepEqual(await ada.exportSecrets(), [fresh]);
});

test("a token is renewed when it is due, though the client asks for nothing", async () => {
  const ada = await guest();
  const renewAt = Date.now() + 1500; // A token that is renewed in its first second may be the same.
  await changeSession(ada, { renewAt });
  const { token } = await sessionOf(ada);
  await ada.request("{ me { id } }");
  while ((await sessionOf(ada)).renewAt === renewAt) await sleep(50);
  assert.notEqual((await sessionOf(ada)).token, token);
  assert.equal((await ada.request("{ me { id } }")).me.id, ada.id);
});

test("a guest whose token no longer counts gets back in with her secret, unless she signed out", async () => {
  let losses = 0;
  const ada = await guest("Ada", { onSessionLost: () => losses++ });
  const other = device();
  await other.recover(await ada.secret());
  await changeSession(ada, { token: "ran.out.long-ago" });
  await ada.invitations();
  assert.equal(losses, 0);

  await other.signOut({ everywhere: true });
  await assert.rejects(ada.invitations(), { code: "UNAUTHENTICATED", reason: "SIGNED_OUT" });
  assert.deepEqual([losses, await ada.me(), await other.me()], [1, null, null]);
});

test("her secret is registered as she is created, and mends a token whatever the clock says", async () => {
  const ada = await guest();
  for (const renewAt of [1, Date.now() + 1e12]) {
    await changeSession(ada, { token: "ran.out.long-ago", renewAt });
    assert.equal((await ada.request("{ me { id } }")).me.id, ada.id);
  }
});

test("a guest from before secrets were registered gets hers at her next visit", async () => {
  const later = device();
  const { createGuest } = await later.request(
    'mutation { createGuest(name: "Ada") { token player { id name } } }',
  );
  const secret = "0123-4567-89AB-CDEF-GHJK-MNPQ-RSTV";
  await changeSession(later, { ...createGuest, renewAt: Date.now() + 1e6 });
  const key = `players/${createGuest.player.id}/secret`;
  await later.store.set(key, JSON.stringify({ secret, recovers: false }));
  await later.invitations();
  assert.deepEqual(await device().recover(secret), createGuest.player);
});

/** The server takes each request, and the answer to any with `mutation` in it is lost. */
const losingTheAnswerTo = (mutation, work) =>
  intercepting(
    async ({ query }, send) => {
      const answer = await send();
      const lost = { errors: [{ message: "Lost", extensions: { code: "UNAVAILABLE" } }] };
      return query.includes(mutation) ? lost : answer;
    },
    () => assert.rejects(work(), { code: "UNAVAILABLE" }),
  );

test("no lost answer leaves her with a secret that doesn't sign her in", async () => {
  const ada = device({ retrySeconds: 0 });
  await losingTheAnswerTo("createGuest", () => ada.signInAsGuest("Ada"));
  const { secret } = JSON.parse(await ada.store.get("newcomer"));
  const player = await device().recover(secret);
  assert.deepEqual(await ada.signInAsGuest("Ada"), player);

  await losingTheAnswerTo("setRecoverySecret", () => ada.replaceSecret());
  await changeSession(ada, { token: "ran.out.long-ago" });
  assert.notEqual(await ada.secret(), secret);
  assert.deepEqual(await device().recover(await ada.secret()), player);
});

test("a device knows when another secret signs her in, and can't replace that one", async () => {
  const [ada, other] = [await guest(), device()];
  await other.signInWithToken((await sessionOf(ada)).token);
  assert.deepEqual([await ada.secretSignsIn(), await other.secretSignsIn()], [true, false]);
  await assert.rejects(other.secret(), { name: "SecretError", reason: "OUTDATED" });
  await assert.rejects(other.replaceSecret(), { reason: "SECRET_NEEDED" });
  await assert.rejects(other.deleteMe(), { reason: "SECRET_NEEDED" });
});

test("signing out keeps her secret, unless it is told to forget it", async () => {
  const ada = await guest();
  const secret = await ada.secret();
  await ada.signOut();
  assert.deepEqual(await ada.store.keys(""), [`players/${ada.id}/secret`]);
  await ada.recover(secret);
  await ada.signOut({ forgetSecrets: true });
  assert.deepEqual(await ada.store.keys(""), []);
});

test("a given token is asked for again once it is refused, and is never stored", async () => {
  const { token, player } = await device({ token: SERVICE_TOKEN }).signInPlayer("user-1", "Ada");
  const tokens = ["ran.out.long-ago"];
  const client = device({ token: () => tokens.pop() ?? token });
  await client.invitations();
  assert.deepEqual([await client.me(), await client.store.keys("")], [player, []]);

  const remembering = device();
  await remembering.signInWithToken(token);
  assert.deepEqual(await sessionOf(remembering), { token, player, renewAt: null });
});

test("deleting her forgets her secret and receipts", async () => {
  const { ada } = await pair();
  await ada.deleteMe();
  assert.deepEqual([await ada.store.keys("players/"), await ada.me()], [[], null]);
});
