// The JavaScript library opens a match for the first time, or with `folder` starts one on a FileStore.
import { Client } from "../../clients/javascript/src/index.js";
import { FileStore } from "../../clients/javascript/src/node/file-store.js";
import { mark, options, report } from "./figures.mjs";

const { url, token, repeats, matchId, folder, terms } = options;

async function once() {
  const client = new Client(url, { token, ...(folder && { store: new FileStore(folder) }) });
  const match = await (folder ? client.createMatch(terms) : client.openMatch(matchId));
  if (folder) await match.addBot();
  await match.until(({ status }) => status !== "WAITING");
  client.close();
}

await once();
mark();
const before = process.cpuUsage();
for (let count = 0; count < repeats; count++) await once();
const { user, system } = process.cpuUsage(before);
report({ cpu: (user + system) / 1000 / repeats });
