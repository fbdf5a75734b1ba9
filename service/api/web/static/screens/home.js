// The start: the games, my matches and the lobby.

import { ask } from "../api/requests.js";
import { addBots, createMatch } from "../api/seating.js";
import { session } from "../api/session.js";
import { h } from "../dom.js";
import { drawingOf, hasOwnDrawing } from "../games/index.js";
import { coverOf } from "../parts/covers.js";
import { form } from "../parts/forms.js";
import { matchLists } from "../parts/match-lists.js";
import { nameField, signInIfNew } from "../parts/sign-in.js";

const SEATS_AGAINST_BOTS = 3;

const gameCard = (game) =>
  h(
    "li.game",
    coverOf(game),
    h("h2", game.name),
    h("p", drawingOf(game).tagline),
    h("small", game.minSeats, game.maxSeats > game.minSeats && ` to ${game.maxSeats}`, " players"),
    h(
      "div.row",
      h(
        "button.gold",
        { name: "bots", value: game.id, "aria-label": `Play now: ${game.name} against bots` },
        "Play now",
      ),
      h(
        "button",
        { name: "friends", value: game.id, "aria-label": `With friends: ${game.name}` },
        "With friends",
      ),
    ),
  );

export async function home(page) {
  const { games } = await ask("{ games { id name minSeats maxSeats } }");
  const cards = h(
    "ul.games",
    games.toSorted((a, b) => hasOwnDrawing(b) - hasOwnDrawing(a)).map(gameCard),
  );

  async function start(fields) {
    await signInIfNew(fields);
    if (fields.friends) return page.go(`#/new/${fields.friends}`);
    const game = games.find(({ id }) => id === fields.bots);
    if (!game) return page.reopen();
    const seats = Math.max(game.minSeats, Math.min(game.maxSeats, SEATS_AGAINST_BOTS));
    const match = await createMatch({ game: game.id, seats });
    await addBots(match, seats - 1);
    page.go(`#/match/${match.matchId}`);
  }

  const invited = form(
    { class: "panel invited" },
    ({ code }) => page.go(`#/join/${encodeURIComponent(code.trim().split("/").at(-1))}`),
    h(
      "label",
      "Got an invite code?",
      h("input", {
        name: "code",
        required: true,
        autocomplete: "off",
        autocapitalize: "characters",
      }),
    ),
    h("button", "Find the table"),
  );

  const draw = (lists, awaited) =>
    page.show(
      "Pick a game",
      form(
        {},
        start,
        h(
          "div.welcome",
          h(
            "h1",
            session()?.player.name
              ? ["What shall we play, ", h("bdi", session().player.name), "?"]
              : "Come and play!",
          ),
          h(
            "p",
            awaited
              ? h(
                  "a",
                  { href: `#/match/${awaited.matchId}` },
                  `It's your turn in ${awaited.game.name}!`,
                )
              : "Play with bots, or invite your friends.",
          ),
          // The first button is the one that Enter presses, and Enter shouldn't pick a game.
          !session() && h("div.row", nameField(), h("button", "That's me")),
        ),
        cards,
      ),
      h("div.lists", lists, invited),
    );

  draw();
  if (session()) await matchLists(draw, page.signal);
}
