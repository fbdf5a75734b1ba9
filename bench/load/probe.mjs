// Times a bystander's requests, on a thread of its own so that the crowd's client can't delay them.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker, isMainThread, parentPort, workerData } from "node:worker_threads";
import { openTable } from "./fairtable.mjs";
import { get } from "./http.mjs";

const PAUSE_MS = 50;
const MATCHES = 12;

// `kind` is "health" or "move". It gives a function that probes during some work, for the longest wait.
export async function newProbe(url, kind) {
  const worker = new Worker(new URL(import.meta.url), { workerData: { url, kind } });
  await once(worker, "message");
  return async (work) => {
    worker.postMessage("start");
    await work;
    worker.postMessage("stop");
    return (await once(worker, "message"))[0];
  };
}

async function moving(url) {
  const table = await openTable(url, { traffic: "apollo" });
  const spares = [];
  while (spares.length < MATCHES) spares.push(await table.prepare());
  let match = await table.sit(spares.pop());
  return async () => {
    if (match.isOver()) match = await table.sit(spares.pop());
    if (!(await match.move())) throw new Error("The server shed the bystander's move.");
  };
}

if (!isMainThread) {
  const { url, kind } = workerData;
  const probe = kind === "move" ? await moving(url) : () => get({ url }, "/healthz");
  await probe();
  parentPort.postMessage("ready");
  await once(parentPort, "message");
  let [longest, isDone] = [0, false];
  parentPort.once("message", () => (isDone = true));
  while (!isDone) {
    const sent = performance.now();
    await probe();
    longest = Math.max(longest, performance.now() - sent);
    await sleep(PAUSE_MS);
  }
  parentPort.postMessage(longest);
}
