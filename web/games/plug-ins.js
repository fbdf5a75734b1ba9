// The drawings that plug-ins bring (docs/add-a-game.md). Once a part of one has failed, or if it
// doesn't load, the plain view takes over.

import { pause } from "../api/connection.js";
import { lookOf, portrait } from "../art/figures.js";
import { h, render } from "../dom.js";
import plugIns from "../plug-ins/index.js";
import { counted, listed, seatName } from "../words.js";
import { moveButton, moveForm } from "./moves.js";
import plain from "./plain/index.js";
import { everyField } from "./plain/introspection.js";

const FOLDER = new URL("../plug-ins/", import.meta.url);
const PATIENCE_MS = 5000;

const giveUp = (id, error) => console.error(`The drawing of ${id} failed.`, error);

function guarded(id, own, types) {
  let isBroken = false;
  const part =
    (name) =>
    (...given) => {
      try {
        if (own[name] && !isBroken) {
          const described = own[name](...given);
          render(document.createElement("div"), described); // This is where a bad tag throws.
          return described;
        }
      } catch (error) {
        isBroken = true;
        giveUp(id, error);
      }
      return plain[name](...given);
    };
  const looks = { ...own.looks };
  Object.values(looks).forEach(portrait); // It throws for an animal or a colour that we lack.
  const words = (name) => String(own[name] ?? plain[name]);
  return {
    ...plain,
    tagline: words("tagline"),
    scoreUnit: words("scoreUnit"),
    rules: { ...own.rules },
    looks,
    cover: part("cover"),
    board: part("board"),
    controls: part("controls"),
    holdings: part("holdings"),
    async fields(tableType) {
      const [table, edition, move, effect] = await Promise.all(
        [[tableType], [types.edition], types.moves, types.effects].map((names) =>
          everyField(...names),
        ),
      );
      return { table, edition, move, effect };
    },
  };
}

async function load({ id, hasStyle, types }) {
  const { default: describe } = await import(new URL(`${id}/index.js`, FOLDER));
  const face = (seat) => portrait(lookOf(drawing, seat));
  const kit = { h, moveButton, moveForm, seatName, face, counted, listed };
  const drawing = guarded(id, describe(kit), types);
  if (hasStyle) {
    const href = new URL(`${id}/style.css`, FOLDER);
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  }
  return drawing;
}

/** Adds each one that loads to `drawings`, under its game's id. A slow one holds nothing up for long. */
export async function addPlugInDrawings(drawings) {
  const add = (plugIn) =>
    load(plugIn).then(
      (drawing) => drawings.set(plugIn.id, drawing),
      (error) => giveUp(plugIn.id, error),
    );
  await Promise.race([Promise.all(plugIns.map(add)), pause(PATIENCE_MS)]);
}
