import { bytesToHex, hmac } from "../hashes.js";
import { Impasse, quoted } from "./findings.js";

const SAMPLE_RANGE = 2 ** 48;

/** The value of a draw. `stirring` is the entropy's digests, or the shares that count. */
export function drawnValue(seed, stirring, { counter, n, bound }) {
  const key = hmac(seed, `chance:${stirring.join(",")}`);
  for (let attempt = 0; ; attempt++) {
    const sample = parseInt(bytesToHex(hmac(key, `${counter}:${n}:${attempt}`).subarray(0, 6)), 16);
    if (sample < SAMPLE_RANGE - (SAMPLE_RANGE % bound)) return sample % bound;
  }
}

export class DrawChecker {
  #seed;
  #next = new Map([
    ["MAIN", 0],
    ["OPTIONAL", 0],
  ]);

  constructor(seed) {
    this.#seed = seed;
  }

  check(version, draws, stirring) {
    for (const draw of draws) {
      const { counter, n, bound, value } = draw;
      const isInRange = Number.isInteger(bound) && bound >= 1 && bound <= SAMPLE_RANGE;
      if (!this.#next.has(counter) || n !== this.#next.get(counter) || !isInRange) {
        throw new Impasse(
          "WRONG_DRAW",
          version,
          `Entry ${version} has a draw out of turn or out of range.`,
        );
      }
      this.#next.set(counter, n + 1);
      const due = drawnValue(this.#seed, stirring, draw);
      if (value !== due) {
        throw new Impasse(
          "WRONG_DRAW",
          version,
          `Entry ${version} draws ${quoted(value)}, but the seed gives ${due}.`,
        );
      }
    }
  }
}
