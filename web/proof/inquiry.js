// Whether a match can be trusted: this browser's check of its record, and the server's own audit.

import { asServers, readCaseFile } from "../api/case-files.js";
import { inOrder } from "./flaws.js";
import { checkOwn } from "./own-check.js";

export const FINDINGS = "findings { version code }";

export async function freshAudit(matchId) {
  const { audit } = await readCaseFile(matchId, `audit { entriesChecked ${FINDINGS} }`);
  return { ...audit, findings: asServers(audit.findings) };
}

/** `own` and `audit` are each null while they run, and have an `error` if they couldn't. */
export class Inquiry {
  own = null;
  audit = null;
  startedAt = null;
  #onChange;
  #runs = 0;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** `shown` is the match as the screen shows it. What was found stays until the new answer is in. */
  async run(shown) {
    const run = ++this.#runs;
    this.shown = shown;
    this.startedAt = new Date();
    const checks = { own: checkOwn(shown), audit: freshAudit(shown.matchId) };
    const note = async ([name, check]) => {
      if (!this[name]?.findings.length) this[name] = null;
      const result = await check.catch((error) => ({ error, findings: [] }));
      if (run !== this.#runs) return;
      if (!(result.error && this[name])) this[name] = result;
      this.#onChange();
    };
    await Promise.all(Object.entries(checks).map(note));
  }

  get flaws() {
    return inOrder([this.own, this.audit].flatMap((check) => check?.findings ?? []));
  }

  flawsAt(version) {
    return this.flaws.filter((flaw) => flaw.version === version);
  }

  /** FLAWED, CHECKING, UNCHECKED, RESTORED or SOUND. Only the last may be celebrated. */
  get standing() {
    if (this.flaws.length > 0 || this.shown?.damaged) return "FLAWED";
    if (!this.own || !this.audit) return "CHECKING";
    if (this.own.error || this.audit.error) return "UNCHECKED";
    return this.own.firstLost ? "RESTORED" : "SOUND";
  }

  get isSound() {
    return this.standing === "SOUND";
  }
}
