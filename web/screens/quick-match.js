// Having the server find the player's rivals.

import { ask } from "../api/requests.js";
import { seekMatch, takingASeat } from "../api/seating.js";
import { h } from "../dom.js";
import { hasOwnDrawing } from "../games/index.js";
import { botLevel } from "../parts/bot-level.js";
import { banner, coverOf } from "../parts/covers.js";
import { notify } from "../parts/messages.js";
import { listed, period, playerName } from "../words.js";

const CLOCK_SECONDS = 120;
const BOTS_AFTER_SECONDS = 30;
const PROMISE = `You'll have ${period(CLOCK_SECONDS)} for each move. If nobody comes in ${period(BOTS_AFTER_SECONDS)}, you play with bots.`;

const choosing = (games) =>
  h(
    "section.panel.narrow",
    h("h1", "Quick match"),
    h("p", `Pick a game, and we'll find someone to play it with. ${PROMISE}`),
    h(
      "div.choices",
      games
        .toSorted((a, b) => hasOwnDrawing(b) - hasOwnDrawing(a))
        .map((game) => h("a.choice", { href: `#/quick/${game.id}` }, coverOf(game), game.name)),
    ),
  );

const looking = (game) =>
  h(
    "section.panel.narrow",
    banner(game, game.name, h("p.task", { role: "status" }, "Looking for someone to play with…")),
    h("p", PROMISE),
    h("a.button", { href: "#/" }, "Stop looking"),
  );

export async function quickMatch(page, gameId) {
  const { games } = await ask("{ games { id name minSeats } }");
  const game = games.find(({ id }) => id === gameId);
  if (!game) return page.show("Quick match", choosing(games));
  const seek = await seekMatch({
    game: game.id,
    seats: game.minSeats,
    clockSeconds: CLOCK_SECONDS,
    botsAfterSeconds: BOTS_AFTER_SECONDS,
    botLevel: botLevel(),
  });
  const stop = () => seek.cancel();
  if (page.signal.aborted) stop();
  page.signal.addEventListener("abort", stop);
  page.show("Quick match", looking(game));
  const matchId = await takingASeat(() => seek.met());
  page.signal.removeEventListener("abort", stop);
  if (page.signal.aborted)
    return matchId && notify("Someone was found just as you left. You'll find it in My matches.");
  const absent = listed(seek.noShows.map(playerName));
  const tell = () => notify(`${absent} didn't come, so we looked again.`);
  if (seek.noShows.length > 0) addEventListener("hashchange", tell, { once: true });
  // Back must not lead here, where it would start another search.
  location.replace(matchId ? `#/match/${matchId}` : "#/quick");
}
