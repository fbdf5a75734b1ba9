// What requests and subscriptions share: the address, errors, and retry delays.

export const ENDPOINT = new URL("../../graphql", import.meta.url);

export class ApiError extends Error {
  constructor({ message, extensions }) {
    super(message);
    this.code = extensions?.code;
    this.reason = extensions?.reason;
    this.field = extensions?.field;
    this.retryAfter = extensions?.retryAfter ?? 0;
  }

  get isPassing() {
    return this.code === "UNAVAILABLE" || this.code === "RATE_LIMITED";
  }
}

export const unreachable = () =>
  new ApiError({
    message: "The server can't be reached. Try again in a moment.",
    extensions: { code: "UNAVAILABLE" },
  });

export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** The delay is randomised, so that a restarted server isn't met by every browser at once. */
export const backOff = (failures, error) =>
  pause(error.retryAfter * 1000 + Math.min(250 * 2 ** failures, 3000) * (0.5 + Math.random() / 2));

const troubled = new Set();

export const isReconnecting = () => troubled.size > 0;

export function reportTrouble(who, hasTrouble) {
  if (troubled.has(who) === hasTrouble) return;
  if (hasTrouble) troubled.add(who);
  else troubled.delete(who);
  dispatchEvent(new Event("connectionchange"));
}

/** `crypto.randomUUID` is missing on plain HTTP. */
export const randomHex = (bytes) => hex(crypto.getRandomValues(new Uint8Array(bytes)));

export const hex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
