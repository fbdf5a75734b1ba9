// All that is said about a match beside its entries: the checks, disputes, rulings and files.

import { readCaseFile } from "../../api/case-files.js";
import { keptLateMoves, keptReceipts } from "../../api/keepsakes.js";
import { SEATS } from "../../api/matches.js";
import { myPowers } from "../../api/roles.js";
import { Inquiry } from "../../proof/inquiry.js";
import { complaint } from "./complaint.js";
import { DISPUTES, disputesPanel } from "./disputes.js";
import { isOver } from "./eyes.js";
import { LATE_MOVES, lateMovesPanel } from "./late-moves.js";
import { LOOKS, proofPanel } from "./proof.js";
import { rulingsPanel } from "./rulings.js";

const PRESENT = `matchId status version damaged signed mySeat ${SEATS} ${DISPUTES} ${LOOKS}
  ${LATE_MOVES}`;

/** `screen` has `redraw()` and `refresh()`, and `goTo(version)` if the match can be played back. */
export class CaseFile {
  /** The match as it is now, which may be further on than the replay. */
  present = null;
  powers = {};
  #matchId;
  #screen;
  #receipts = [];
  #sent = [];
  #complaint;

  constructor(matchId, screen) {
    this.#matchId = matchId;
    this.#screen = screen;
    this.#complaint = complaint(matchId, screen);
    this.inquiry = new Inquiry(screen.redraw);
  }

  async open() {
    const kept = [keptReceipts(this.#matchId), keptLateMoves(this.#matchId)];
    [this.powers, this.#receipts, this.#sent] = await Promise.all([myPowers(), ...kept]);
    await this.update();
  }

  async update() {
    this.present = await readCaseFile(this.#matchId, PRESENT);
    return this.present;
  }

  get mayDispute() {
    return Boolean(this.present) && this.present.mySeat !== null && this.present.status !== "WAITING";
  }

  /** `version` is the entry that a new dispute would be about. */
  panels(version) {
    const { present, inquiry } = this;
    const checkAgain = () => {
      const running = inquiry.run(inquiry.shown);
      this.#screen.redraw();
      return running;
    };
    const screen = { ...this.#screen, inquiry, checkAgain, latest: () => this.update() };
    const looks = present?.refereeLooks.nodes ?? [];
    const hasReport = present && (present.damaged || isOver(present));
    return [
      this.mayDispute && this.#complaint(version),
      present && lateMovesPanel(present, this.#sent),
      present && disputesPanel(present, present, screen),
      this.powers.rule && present?.mySeat === null && rulingsPanel(present, screen),
      proofPanel(this.#matchId, { inquiry, receipts: this.#receipts, looks, checkAgain, hasReport }),
    ];
  }
}
