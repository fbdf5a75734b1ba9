// Setting up a match for friends.

import { ask } from "../api/requests.js";
import { createMatch } from "../api/seating.js";
import { h } from "../dom.js";
import { drawingOf } from "../games/index.js";
import { banner } from "../parts/covers.js";
import { form, select } from "../parts/forms.js";
import { characterChoice } from "../parts/seats.js";
import { bankInWords, chosenOptions, optionFields } from "../parts/terms.js";
import settings from "../settings.js";
import { period } from "../words.js";

const GAMES = `{ games {
  id name minSeats maxSeats optionsSchema characters { key name } editions { key content { name } } } }`;
const CLOCKS = [
  ["", "No clock"],
  ...[30, 120, 600, 86400].map((seconds) => [String(seconds), period(seconds)]),
];
const BANKS = [
  null,
  { seconds: 300, incrementSeconds: 3 },
  { seconds: 900, incrementSeconds: 10 },
  { seconds: 3600, incrementSeconds: 30 },
].map((bank) => [JSON.stringify(bank), bank ? bankInWords(bank) : "No limit"]);
const VISIBILITIES = [
  ["PRIVATE", "Only people I invite"],
  ["PUBLIC", "Anyone, from the lobby"],
];
// Strangers walk away, so their table needs a clock. Friends play just for fun.
const USUAL = { PRIVATE: { clock: "", rated: false }, PUBLIC: { clock: "120", rated: true } };

const mayBeRated = (visibility) =>
  settings.ratedMatches === "any" ||
  (settings.ratedMatches === "public" && visibility === "PUBLIC");

export async function newMatch(page, gameId) {
  const game = (await ask(GAMES)).games.find(({ id }) => id === gameId);
  if (!game) return page.go("#/");
  const counts = Array.from(
    { length: game.maxSeats - game.minSeats + 1 },
    (_, more) => game.minSeats + more,
  );
  const chosen = { visibility: "PRIVATE" };

  function onchange({ target }) {
    chosen[target.name] = target.type === "checkbox" ? target.checked : target.value;
    draw();
  }

  async function create(fields) {
    const { character, edition, visibility, seats, clock, rated } = fields;
    const matchId = await createMatch({
      game: game.id,
      seats: Number(seats),
      character,
      edition,
      visibility,
      clockSeconds: clock ? Number(clock) : null,
      bank: JSON.parse(fields.bank),
      options: chosenOptions(game, fields),
      rated: Boolean(rated),
    });
    page.go(`#/match/${matchId}`);
  }

  function draw() {
    const { visibility, clock, rated } = { ...USUAL[chosen.visibility], ...chosen };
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
          select("Who may join", { name: "visibility", onchange }, VISIBILITIES, visibility),
          select("Time for each move", { name: "clock", onchange }, CLOCKS, clock),
          select("Time for the whole match", { name: "bank", onchange }, BANKS, chosen.bank),
          game.editions.length > 1 &&
            select(
              "Edition",
              { name: "edition" },
              game.editions.map(({ key, content }) => [key, content.name]),
            ),
          optionFields(game),
        ),
        mayBeRated(visibility) &&
          h(
            "label.tick",
            h("input", { type: "checkbox", name: "rated", checked: rated, onchange }),
            visibility === "PUBLIC"
              ? "Count it for the leaderboard, where everyone sees your names"
              : "Count it for your ratings",
          ),
        h("button.gold.huge", "Set the table"),
      ),
    );
  }

  draw();
}
