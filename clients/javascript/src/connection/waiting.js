/** Waits that long, or until `signal` aborts. */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, signal.aborted ? 0 : milliseconds);
    signal.addEventListener("abort", end);
  });
}

/** The pause before a retry. It is randomised, so that clients don't all return at once. */
export const retryDelay = (failures, error) =>
  (error.retryAfter ?? 0) * 1000 + Math.min(100 * 2 ** failures, 3000) * (0.5 + Math.random() / 2);

/** Wakes all who wait for something to change. */
export class Bell {
  #rung = null;
  #ring = null;

  wait() {
    return (this.#rung ??= new Promise((resolve) => (this.#ring = resolve)));
  }

  ring() {
    this.#rung = null;
    this.#ring?.();
  }
}

/** Runs tasks one at a time, in the order in which they came. */
export class Queue {
  #last = Promise.resolve();

  run(task) {
    const result = this.#last.then(task);
    this.#last = result.catch(() => {});
    return result;
  }
}

/** Whatever is under way, to be ended together. One shared signal would gather a listener for each. */
export class Running {
  #controllers = new Set();
  isStopped = false;

  /** Its `signal` aborts with `stop`, with `outer`, or at its own `end`. */
  begin(outer) {
    const controller = new AbortController();
    const end = () => {
      this.#controllers.delete(controller);
      outer?.removeEventListener("abort", end);
      controller.abort();
    };
    this.#controllers.add(controller);
    outer?.addEventListener("abort", end);
    if (this.isStopped || outer?.aborted) end();
    return { signal: controller.signal, end };
  }

  stop() {
    this.isStopped = true;
    for (const controller of this.#controllers) controller.abort();
  }
}
