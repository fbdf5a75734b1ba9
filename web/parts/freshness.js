// For what no subscription follows, such as other players' names.

import { endsHerSession } from "../api/account.js";
import { FairtableError } from "../api/client.js";

const EVERY_MS = 30_000;
/** How often to refresh a screen that somebody sits and waits at. */
export const OFTEN_MS = 5000;
/** How often to refresh what hardly ever changes. */
export const SELDOM_MS = 300_000;

/**
 * Calls `refresh` after the player's news, when she comes back to the tab, and twice a minute or as
 * asked.
 */
export function keepFresh(refresh, signal, everyMs = EVERY_MS) {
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
      // After any other refusal, the next round tries again.
      if (!(error instanceof FairtableError) || endsHerSession(error)) throw error;
    } finally {
      isRunning = false;
    }
  }

  if (signal.aborted) return run;
  const timer = setInterval(run, everyMs);
  signal.addEventListener("abort", () => clearInterval(timer));
  for (const type of ["news", "focus"]) addEventListener(type, run, { signal });
  document.addEventListener("visibilitychange", run, { signal });
  return run;
}
