/** Runs a task under a lock that a browser's tabs share, where the browser gives one. */
export async function underLock(name, task) {
  const locks = globalThis.navigator?.locks; // There are none on plain HTTP.
  if (!locks) return task();
  let hasBegun = false;
  try {
    return await locks.request(name, () => ((hasBegun = true), task()));
  } catch (error) {
    if (hasBegun) throw error;
    return task(); // A browser that blocks storage refuses locks too.
  }
}
