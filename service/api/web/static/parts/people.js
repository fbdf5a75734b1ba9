// Lists of players, and blocking one.

import { block } from "../api/people.js";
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

/** Whether she went through with it. */
export async function blockIfSure(player) {
  const name = playerName(player);
  const consequence = `${name} won't be told, but can't join your tables or invite you, and you won't hear their table talk.`;
  const isSure = await confirmed(`Block ${name}?`, consequence, "Yes, block");
  if (isSure) await block(player);
  return isSure;
}
