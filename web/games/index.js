// A game's drawing is the default export of its folder's index.js:
//
//   tagline, cover()      what the start screen shows of it
//   scoreUnit, looks      what it counts, and how each character looks
//   placesNote            optional: why places may not follow scores
//   placeDetail(table, seat) optional: what else decided a seat's place, for the podium
//   whyItEnded(effects)   optional: why the rules ended the match
//   rules                 each rule's id, with the rule in a few words
//   fields(tableType)     what to ask for: { edition, table, move, effect }
//   board(view)           the board
//   controls(view)        the caller's moves, as things to click
//   task(view)            optional: what she is to do now, to be read aloud. It holds no secret
//   holdings(view, seat)  what a seat owns
//   animate(effect, view) changes `view.table` and `view.scene`, yielding milliseconds to wait
//   sceneAfter(effects)   what earlier effects have left on show, such as the die
//   retell(effects)       optional: a Map from some of a match's effects to better sentences
//   chapter(view)         optional: changes when she should look at the top of the board again
//
// A view is { match, edition, table, scene, effects, news, moves, play(move, text), draft, redraw }.
// `scene` is what the last effects left on show, `effects` all so far, and `news` the last sentence
// told. `draft` is a move that is being put together, as JSON, which `redraw` saves.

import friendsForever from "./friends-forever/index.js";
import glamour from "./glamour/index.js";
import plain from "./plain/index.js";
import { addPlugInDrawings } from "./plug-ins.js";
import wishes from "./wishes/index.js";

const DRAWINGS = new Map([
  ["friends-forever", friendsForever],
  ["glamour", glamour],
  ["wishes", wishes],
]);

await addPlugInDrawings(DRAWINGS);

export const hasOwnDrawing = (game) => DRAWINGS.has(game.id);

export const drawingOf = (game) => DRAWINGS.get(game.id) ?? plain;
