// Lists of players, and blocking one.

import { h } from "../dom.js";
import { playerName, playerTag } from "../words.js";
import { confirmed } from "./messages.js";
import { nameOf } from "./seats.js";

export const peopleList = (players, button) =>
  h(
    "ul.people",
    players.map((player) =>
      h(
        "li",
        { key: player.id },
        h("span", h("b", nameOf(player)), " ", h("small", playerTag(player))),
        button(player),
      ),
    ),
  );

export function isSureToBlock(player) {
  const name = playerName(player);
  const consequence = `${name} won't be told, but can't join your tables, wait at one with you or invite you, and you won't hear their table talk.`;
  return confirmed(`Block ${name}?`, consequence, "Yes, block");
}
