// Acts out a match's updates, one effect at a time, however fast they arrive.

import { pause } from "../api/connection.js";
import { wantsStillness } from "../art/movers.js";
import { announce, narrate } from "./messages.js";
import { isWorthTelling, retold } from "./story.js";

const MOST_BEHIND = 8;

const movesIn = (match) => match.legalMoves.map(({ notation }) => notation).join();

export class Playback {
  /** The match on show, which is the one before the entry that is being acted out. */
  match;
  /** Its table, with the effects so far. */
  table;
  scene;
  /** The effects that have been shown so far. */
  entries;
  #queue = [];
  #waiting = [];

  constructor({ match, entries, edition, drawing, redraw, signal }) {
    Object.assign(this, { match, entries, edition, drawing, redraw, signal, table: match.table });
    this.scene = { beat: 0, ...drawing.sceneAfter(this.effects) };
  }

  get latest() {
    return this.#queue.at(-1)?.match ?? this.match;
  }

  get effects() {
    return this.entries.flatMap(({ effects }) => effects);
  }

  /** The entries as people would tell them. */
  get told() {
    return retold(this.drawing, this.match, this.entries);
  }

  /** The last sentence told. */
  get news() {
    return this.told.flatMap(({ effects }) => effects).findLast(isWorthTelling)?.text;
  }

  get isActing() {
    return this.#queue.length > 0;
  }

  /** In a simultaneous phase, the player's moves stay on offer while others' moves are shown. */
  get moves() {
    const stand = ({ match, entry }) =>
      movesIn(match) === movesIn(this.match) && entry.seat !== match.mySeat;
    return this.#queue.every(stand) ? this.match.legalMoves : [];
  }

  get optionalMoves() {
    return this.isActing ? [] : this.match.optionalMoves;
  }

  async add(update) {
    if (update.entry.version !== this.latest.version + 1) return; // It came by both routes.
    if (this.#queue.push(update) > 1) return;
    while (this.isActing && !this.signal.aborted) {
      await this.#act(this.#queue[0].entry);
      this.match = this.#queue.shift().match;
      this.table = this.match.table;
      this.redraw();
      for (const wake of this.#waiting.splice(0)) wake();
    }
  }

  /** Resolves once the match on show has reached the version. */
  async reaches(version) {
    while (this.match.version < version) await new Promise((wake) => this.#waiting.push(wake));
  }

  async #act(entry) {
    const shown = { ...entry, effects: [] };
    this.entries.push(shown);
    this.table = structuredClone(this.table);
    for (const effect of entry.effects) {
      if (this.signal.aborted) return;
      shown.effects.push(effect);
      if (isWorthTelling(effect)) (effect.isSeenByAll ? announce : narrate)(this.news);
      for (const milliseconds of this.drawing.animate(effect, this)) {
        if (this.#mustSkip) continue;
        this.redraw();
        await pause(milliseconds / (1 + (this.#queue.length - 1) / 4));
      }
    }
  }

  get #mustSkip() {
    const { seats, mySeat } = this.latest;
    const isOnTheClock = this.#queue.length > 1 && Boolean(seats[mySeat]?.deadline);
    return wantsStillness() || document.hidden || isOnTheClock || this.#queue.length > MOST_BEHIND;
  }
}
