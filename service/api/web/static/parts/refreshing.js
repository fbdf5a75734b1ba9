const EVERY_MS = 5000;

/**
 * For what no subscription tells of. Calls `refresh` every few seconds while the screen is in
 * sight, and when she comes back to its tab. If that is refused, the next call tries again.
 */
export function keepFresh({ signal }, refresh) {
  let isBusy = false;
  async function tick() {
    if (isBusy || document.hidden) return;
    isBusy = true;
    try {
      await refresh();
    } catch (error) {
      if (!error.code) throw error;
    } finally {
      isBusy = false;
    }
  }
  if (signal.aborted) return;
  const timer = setInterval(tick, EVERY_MS);
  document.addEventListener("visibilitychange", tick, { signal });
  signal.addEventListener("abort", () => clearInterval(timer));
}
