// For what no subscription follows, such as other players' names.

import { FairtableError } from "../api/client.js";

const EVERY_MS = 30_000;

/** Calls `refresh` after her news, when she comes back to the tab, and twice a minute. */
export function keepFresh(refresh, signal) {
  let isRunning = false;
  let isDue = false;

  async function run() {
    isDue = !document.hidden;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isDue && !signal.aborted) {
        isDue = false;
        await refresh();
      }
    } catch (error) {
      if (!(error instanceof FairtableError)) throw error; // Else the next round tries again.
    } finally {
      isRunning = false;
    }
  }

  if (signal.aborted) return run;
  const timer = setInterval(run, EVERY_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  for (const type of ["news", "focus"]) addEventListener(type, run, { signal });
  document.addEventListener("visibilitychange", run, { signal });
  return run;
}
