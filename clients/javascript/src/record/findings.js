const LONGEST_QUOTE = 80;

export const finding = (code, version, message) => ({ code, version, message });

/** A finding after which the later entries can't be judged, since they build on a false one. */
export class Impasse extends Error {
  constructor(code, version, message) {
    super(message);
    this.finding = finding(code, version, message);
  }
}

/** A value from the record, made short and safe for a terminal. */
export function quoted(value) {
  const escape = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const text = String(JSON.stringify(value)).replace(/[^ -~]/g, escape);
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
}

/** Microseconds since 1970, or NaN unless it is an RFC 3339 time. `Date` alone stops at milliseconds. */
export function microseconds(time) {
  const [, whole, fraction = "", zone] =
    /^(.{19})(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d)$/.exec(time) ?? [];
  return Date.parse(whole + zone) * 1000 + Number(fraction.padEnd(6, "0").slice(0, 6));
}
