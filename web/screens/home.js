// The start: the games, my matches and the lobby.

import { profiles } from "../api/profiles.js";
import { ask } from "../api/requests.js";
import { session } from "../api/session.js";
import { badgeOf } from "../art/badges.js";
import { h } from "../dom.js";
import { drawingOf, hasOwnDrawing } from "../games/index.js";
import { botLevel, levelChoice } from "../parts/bot-level.js";
import { callOf } from "../parts/calls.js";
import { codeField } from "../parts/code-field.js";
import { coverOf } from "../parts/covers.js";
import { form } from "../parts/forms.js";
import { matchLists } from "../parts/match-lists.js";
import { playNow, resumePlayNow } from "../parts/play-now.js";
import { othersHere } from "../parts/profiles.js";
import { nameOf } from "../parts/seats.js";
import { nameField, signInIfNew } from "../parts/sign-in.js";
import settings from "../settings.js";

const SEATS_AGAINST_BOTS = 3;

const way = (look, name, game, label, text) =>
  h("button", { class: look, name, value: game.id, "aria-label": label }, text);

/** Whether the device has several profiles, or can be given more. */
const canShare = () => settings.guests || profiles().length > 1;

const badges = () => profiles().length > 1 && profiles().slice(0, 4).map(badgeOf);

/** The ways to start a match, for each of the operator's policies. */
const WAYS_IN = {
  any: (game) => [
    way("gold", "bots", game, `Play now: ${game.name} against bots`, "Play now"),
    way("", "friends", game, `With friends: ${game.name}`, "With friends"),
    canShare() && game.maxSeats > 1 && way("", "together", game, `Together here: ${game.name}`, [badges(), "Together here"]),
  ],
  quick: (game) => way("gold", "quick", game, `Play now: ${game.name}`, "Play now"),
  none: () => null,
};
const HINTS = {
  any: "Play with bots, or invite your friends.",
  quick: "Pick a game, and we'll find someone to play it with.",
  none: "Your matches are set up for you. You'll find them below.",
};

const gameCard = (game) =>
  h(
    "li.game",
    coverOf(game),
    h("h2", game.name),
    h("p", drawingOf(game).tagline),
    h("small", game.minSeats, game.maxSeats > game.minSeats && ` to ${game.maxSeats}`, " players"),
    h("div.row", (session() || settings.guests) && WAYS_IN[settings.playerMatches](game)),
  );

function welcome(page, awaited) {
  const player = session()?.player;
  return h(
    "div.welcome",
    h("h1", player?.name ? ["What shall we play, ", nameOf(player), "?"] : "Come and play!"),
    h(
      "p",
      awaited
        ? h("a", { href: `#/match/${awaited.matchId}` }, callOf(awaited).text)
        : HINTS[settings.playerMatches],
    ),
    // The first button is the one that Enter presses, and Enter shouldn't pick a game.
    !player && settings.guests && h("div.row", nameField(), h("button", "That's me")),
    !player && !settings.guests && h("a.button.gold", { href: "#/account" }, "Sign in to play"),
    player
      ? canShare() && h("a.button.small.whos-playing", { href: "#/who" }, profiles().map(badgeOf), "Who's playing?")
      : othersHere(page),
    (player || settings.guests) && settings.playerMatches !== "none" && levelChoice(),
  );
}

export async function home(page) {
  if (await resumePlayNow(page)) return;
  const { games } = await ask("{ games { id name minSeats maxSeats } }");
  const cards = () =>
    h("ul.games", games.toSorted((a, b) => hasOwnDrawing(b) - hasOwnDrawing(a)).map(gameCard));

  async function start(fields) {
    await signInIfNew(fields);
    if (fields.friends) return page.go(`#/new/${fields.friends}`);
    if (fields.together) return page.go(`#/together/${fields.together}`);
    if (fields.quick) return page.go(`#/quick/${fields.quick}`);
    const game = games.find(({ id }) => id === fields.bots);
    if (!game) return page.reopen();
    const seats = Math.max(game.minSeats, Math.min(game.maxSeats, SEATS_AGAINST_BOTS));
    await playNow(page, { game: game.id, seats, level: botLevel() });
  }

  const invited = form(
    { class: "panel invited" },
    ({ code }) => page.go(`#/join/${encodeURIComponent(code.trim().split("/").at(-1))}`),
    codeField("Got an invite code?"),
    h("button", "Find the table"),
  );

  let [lists, awaited] = [];

  const draw = () =>
    page.show(
      "Pick a game",
      h("div.home", form({}, start, welcome(page, awaited), cards()), h("div.lists", lists, invited)),
    );

  function showLists(...latest) {
    [lists, awaited] = latest;
    draw();
  }

  for (const type of ["sessionchange", "profileschange"]) addEventListener(type, draw, { signal: page.signal });
  // On a phone her matches come first, so the games wait for them and never move under a finger.
  if (session()) await matchLists(showLists, page.signal);
  else draw();
}
