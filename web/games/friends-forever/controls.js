import { portrait } from "../../art/figures.js";
import { gemIcon } from "../../art/gems.js";
import { h } from "../../dom.js";
import { nameOf } from "../../parts/seats.js";
import { counted, seatName, spelledOut } from "../../words.js";
import { moveButton, movesOf } from "../moves.js";
import { LOOKS, spinner } from "./pieces.js";

const COLOURS = ["BLUE", "YELLOW", "GREEN", "PURPLE"];

function gifts(view) {
  const moves = movesOf(view, "FriendsForeverGiveGem");
  const receivers = view.match.seats.filter(({ index }) =>
    moves.some((move) => move.toSeat === index),
  );
  return receivers.map((seat) =>
    h(
      "div.row.receiver",
      { key: seat.index },
      h(
        "span.with-portrait",
        portrait(LOOKS[seat.character.key]),
        h("span", `To ${seatName(seat)} `, h("small", nameOf(seat.player))),
      ),
      moves
        .filter((move) => move.toSeat === seat.index)
        .map((move) => moveButton(view, move, "square", gemIcon(move.gemColour, move.label))),
    ),
  );
}

/** The spinner may name the giver herself, or a princess who isn't playing. */
function advice(princess, { seats, mySeat }) {
  const named = seats.find(({ character }) => character.key === princess.toLowerCase());
  if (!named) return `The spinner shows ${spelledOut(princess)}, who isn't playing, so you choose.`;
  if (named.index === mySeat) return "The spinner shows you, so you choose.";
  return `The spinner says ${seatName(named)}.`;
}

export function task({ match, table: { turnStage, gemsOwed, gemAdvice } }) {
  if (turnStage === "SPIN") return null;
  if (turnStage === "CHOOSE_PARTNER") return "Who will you trade with?";
  if (turnStage !== "GIVE") return "Which gem will you trade?";
  return `Give away ${counted(gemsOwed, "gem")}.${gemAdvice ? ` ${advice(gemAdvice, match)}` : ""}`;
}

export function controls(view) {
  const { match, edition, scene } = view;
  const each = (type, button) => movesOf(view, `FriendsForever${type}`).map(button);
  const faceOf = (seat) => portrait(LOOKS[match.seats[seat].character.key]);
  return [
    h(
      "div.chance",
      spinner(edition.spinner, scene.spin),
      h(
        "div.stack",
        h("p.task", view.moves.length > 0 ? task(view) : view.news),
        each("Spin", (move) => moveButton(view, move, "gold huge")),
        each("ChoosePartner", (move) =>
          moveButton(view, move, "", faceOf(move.toSeat), move.label),
        ),
        each("OfferGem", (move) => moveButton(view, move, "", gemIcon(move.gemColour), move.label)),
        each("AskAdvice", (move) => moveButton(view, move, "small")),
      ),
    ),
    gifts(view),
  ];
}

export function holdings({ match, table }, seat) {
  const own = LOOKS[match.seats[seat].character.key].colour;
  const slots = COLOURS.map((colour) => {
    const count = table.boxes[seat][colour.toLowerCase()];
    const label = spelledOut(colour) + (colour === own ? ", her own colour:" : ":");
    return h(
      "li",
      { class: [!count && "none", colour === own && "own"].filter(Boolean).join(" ") },
      gemIcon(colour, label),
      h("b.popping", { key: count }, count),
    );
  });
  return h("ul.gem-box", slots);
}
