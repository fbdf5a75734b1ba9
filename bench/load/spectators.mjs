// Many spectators, each signed in and on a socket of her own, watch one match.
import { openTable } from "./fairtable.mjs";
import { options, percentile, report } from "./figures.mjs";
import { connect, dataOf, signIn } from "./socket.mjs";
import { LIBRARY } from "./traffic.mjs";

const { url, spectators, moves } = options;
const table = await openTable(url);
const prepared = await table.prepare();
const match = await table.sit(prepared);

let missing, arrived;
const allHear = () => {
  missing = spectators;
  return new Promise((resolve) => (arrived = resolve));
};
const watching = allHear();
for (let count = 0; count < spectators; count++) {
  const socket = await connect(url, await signIn(url));
  socket.subscribe(LIBRARY.follow, { id: prepared.matchId, version: 3 }, (result) => {
    dataOf(result);
    if (--missing === 0) arrived();
  });
}
await watching;

const times = [];
while (times.length < moves && !match.isOver()) {
  await new Promise((resume) => setTimeout(resume, 200));
  const sent = performance.now();
  await Promise.all([allHear(), match.move()]);
  times.push(performance.now() - sent);
}
report({ moves: times.length, p50: percentile(times, 0.5), worst: percentile(times, 1) });
