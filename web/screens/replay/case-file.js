// All that is said about a match beside its entries: the checks, disputes, rulings and files.

import { keptReceipts } from "../../api/keepsakes.js";
import { SEATS, readMatch } from "../../api/matches.js";
import { myPowers } from "../../api/roles.js";
import { Inquiry } from "../../proof/inquiry.js";
import { complaint } from "./complaint.js";
import { DISPUTES, disputesPanel } from "./disputes.js";
import { LOOKS, proofPanel } from "./proof.js";
import { rulingsPanel } from "./rulings.js";

const PRESENT = `matchId status version damaged signed mySeat ${SEATS} ${DISPUTES} ${LOOKS}`;

/** `screen` has `redraw()` and `refresh()`, and `goTo(version)` if the match can be played back. */
export class CaseFile {
  /** The match as it is now, which may be further on than the replay. */
  present = null;
  powers = {};
  #matchId;
  #screen;
  #receipts = [];
  #complaint;

  constructor(matchId, screen) {
    this.#matchId = matchId;
    this.#screen = screen;
    this.#complaint = complaint(matchId, screen);
    this.inquiry = new Inquiry(screen.redraw);
  }

  async open() {
    [this.powers, this.#receipts] = await Promise.all([myPowers(), keptReceipts(this.#matchId)]);
    await this.update();
  }

  async update() {
    this.present = await readMatch(this.#matchId, PRESENT);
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
    return [
      this.mayDispute && this.#complaint(version),
      present && disputesPanel(present, present, screen),
      this.powers.rule && present?.mySeat === null && rulingsPanel(present, screen),
      proofPanel(this.#matchId, { inquiry, receipts: this.#receipts, looks, checkAgain }),
    ];
  }
}
