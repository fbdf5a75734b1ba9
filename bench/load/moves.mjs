// Tables of four connected seats move as fast as they can. A move counts once all four have it.
import { mark, options, percentile, report } from "./figures.mjs";

// With `rate`, all tables together make only that many moves a second.
const { driver, url, tables, matches, rate } = options;
const { openTable } = await import(`./${driver}.mjs`);

// Signing in, creating and joining are left out of the time for both servers.
const seated = await Promise.all(
  Array.from({ length: tables }, async () => {
    const table = await openTable(url, options);
    const prepared = [];
    while (prepared.length < matches) prepared.push(await table.prepare());
    return { table, prepared };
  }),
);

const latencies = [];
mark();
const started = performance.now();
let running = true;
// The clock stops when the first table runs out of matches, so the load is full throughout.
await Promise.race(
  seated.map(async ({ table, prepared }, index) => {
    let due = started + (index * 1000) / rate;
    for (const next of prepared) {
      const match = await table.sit(next);
      while (running && !match.isOver()) {
        if (rate) {
          await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
          due += (tables * 1000) / rate;
        }
        const sent = performance.now();
        if (await match.move()) latencies.push(performance.now() - sent);
      }
    }
  }),
);
running = false;
const seconds = (performance.now() - started) / 1000;
report({
  moves: latencies.length,
  rate: latencies.length / seconds,
  p50: percentile(latencies, 0.5),
  p99: percentile(latencies, 0.99),
});
