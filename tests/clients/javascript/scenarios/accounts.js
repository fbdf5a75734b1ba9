import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { SERVICE_TOKEN, device, guest, pair } from "./company.js";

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
