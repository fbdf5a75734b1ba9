import { PAGE_INFO, ask } from "../api/requests.js";
import { session } from "../api/session.js";
import { crown, icon } from "../art/shapes.js";
import { h } from "../dom.js";
import { hasOwnDrawing } from "../games/index.js";
import { keepFresh } from "../parts/freshness.js";
import { growingList } from "../parts/paging.js";
import { nameOf } from "../parts/seats.js";
import { playerTag, rating } from "../words.js";

const RATINGS = `query($game: ID!, $after: String) { leaderboard(game: $game, first: 25, after: $after) {
  nodes { rank points matchCount winCount player { id name tag isBot } } ${PAGE_INFO} } }`;

const row = ({ rank, player, winCount, matchCount, points }) => {
  const isMe = player.id === session()?.player.id;
  return h(
    "tr",
    { class: isMe && "me" },
    h("td", h("span.with-portrait", rank, rank === 1 && icon(18, crown()))),
    h("td", nameOf(player), " ", h("small", playerTag(player)), isMe && " (you)"),
    h("td.number", `${winCount} of ${matchCount}`),
    h("td.number", h("b", rating(points))),
  );
};

export async function leaderboard(page, gameId) {
  const { games } = await ask("{ games { id name } }");
  const game = games.find(({ id }) => id === gameId) ?? games.find(hasOwnDrawing) ?? games[0];
  const ratings = await growingList(
    async (after) => (await ask(RATINGS, { game: game.id, after })).leaderboard,
    draw,
  );

  function draw() {
    const tab = ({ id, name }) =>
      h(
        "a.button.small",
        { href: `#/leaderboard/${id}`, "aria-current": id === game.id && "page" },
        name,
      );
    const headings = h(
      "tr",
      h("th", "Rank"),
      h("th", "Player"),
      h("th.number", "Wins"),
      h("th.number", "Rating"),
    );
    page.show(
      "Leaderboard",
      h(
        "section.panel.narrow",
        h("h1", "Leaderboard"),
        h("div.tabs", games.map(tab)),
        ratings.nodes().length > 0
          ? h("table", h("thead", headings), h("tbody", ratings.nodes().map(row)))
          : h("p", `Nobody is on the board for ${game.name} yet. Be the first!`),
        ratings.moreButton(),
        h(
          "small",
          `Everyone starts at ${rating(0)}. Only rated matches without bots count, and none that was given up at its start. You show here once you have won one, and played one that was open to anyone.`,
        ),
      ),
    );
  }

  draw();
  keepFresh(ratings.refresh, page.signal);
}
