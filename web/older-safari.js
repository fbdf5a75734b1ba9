// What the page needs and Safari 16.4 lacks. Many iPads never get a newer one.

AbortSignal.any ??= (signals) => {
  const either = new AbortController();
  for (const signal of signals) {
    const abort = () => either.abort(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { signal: either.signal });
  }
  return either.signal;
};
