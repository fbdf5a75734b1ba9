// Setting up a match for friends.

import { ask } from "../api/requests.js";
import { createMatch } from "../api/seating.js";
import { h } from "../dom.js";
import { drawingOf } from "../games/index.js";
import { banner } from "../parts/covers.js";
import { form, select } from "../parts/forms.js";
import { characterChoice } from "../parts/seats.js";

const GAMES =
  "{ games { id name minSeats maxSeats characters { key name } editions { key content { name } } } }";
const CLOCKS = [
  ["", "No clock"],
  ["30", "30 seconds"],
  ["120", "2 minutes"],
  ["600", "10 minutes"],
  ["86400", "1 day"],
];
const VISIBILITIES = [
  ["PRIVATE", "Only people I invite"],
  ["PUBLIC", "Anyone, from the lobby"],
];

export async function newMatch(page, gameId) {
  const game = (await ask(GAMES)).games.find(({ id }) => id === gameId);
  if (!game) return page.go("#/");
  const counts = Array.from(
    { length: game.maxSeats - game.minSeats + 1 },
    (_, more) => game.minSeats + more,
  );

  async function create({ seats, clock, ...options }) {
    const clockSeconds = clock ? Number(clock) : null;
    const match = await createMatch({
      ...options,
      game: game.id,
      seats: Number(seats),
      clockSeconds,
    });
    page.go(`#/match/${match.matchId}`);
  }

  page.show(
    game.name,
    form(
      { class: "panel narrow" },
      create,
      banner(game, `${game.name} with friends`),
      characterChoice(drawingOf(game), game.characters),
      h(
        "div.options",
        select(
          "Players",
          { name: "seats" },
          counts.map((count) => [count, count]),
        ),
        select("Time for each move", { name: "clock" }, CLOCKS),
        select("Who may join", { name: "visibility" }, VISIBILITIES),
        game.editions.length > 1 &&
          select(
            "Edition",
            { name: "edition" },
            game.editions.map(({ key, content }) => [key, content.name]),
          ),
      ),
      h("button.gold.huge", "Set the table"),
    ),
  );
}
