// The seats of a match, with their players.

import { now } from "../api/requests.js";
import { lookOf, portrait } from "../art/figures.js";
import { h } from "../dom.js";
import { duration, listed, playerName, seatName, spelledOut } from "../words.js";
import { checkedAtFirst } from "./forms.js";
import { partnersOf } from "./sides.js";

export const nameOf = (player) => h("bdi", playerName(player));

export const levelTag = ({ botLevel }) => botLevel && h("span.tag", spelledOut(botLevel));

export function clock({ deadline }) {
  if (!deadline) return null;
  const left = Math.max(0, Math.ceil((Date.parse(deadline) - now()) / 1000));
  return h(
    "span.clock",
    { role: "timer", class: left <= 10 && "urgent" },
    `${duration(left)} left`,
  );
}

/** A seat's bank, unless its running clock shows the same. */
function bank({ bankMillis, deadline }, { clockSeconds }, isLive) {
  if (typeof bankMillis !== "number" || (isLive && deadline && !clockSeconds)) return null;
  return h("span.tag.bank", `${duration(Math.max(0, Math.ceil(bankMillis / 1000)))} in the bank`);
}

export const absenceOf = ({ resigned, forfeited, away }) =>
  resigned ? "Resigned" : forfeited ? "Forfeited" : away && "Away";

function seatCard(drawing, view, seat, presence) {
  const { match } = view;
  const isAwaited = match.waitingFor.includes(seat.index);
  const score = match.scores[seat.index];
  const partners = partnersOf(match.seats, seat);
  return h(
    "li.seat",
    { key: seat.index, class: isAwaited && "awaited" },
    portrait(lookOf(drawing, seat)),
    h(
      "div.who",
      h("b", seatName(seat)),
      isAwaited && ((view.isLive && clock(seat)) || h("span.tag.turn", "To play")),
      bank(seat, match, view.isLive),
      levelTag(seat),
      presence?.mark(match, seat),
      absenceOf(seat) && h("span.tag", absenceOf(seat)),
      h("small", seat.character && nameOf(seat.player), seat.index === match.mySeat && " (you)"),
      partners.length > 0 && h("span.tag", `With ${listed(partners.map(seatName))}`),
    ),
    h("div.holdings", drawing.holdings(view, seat.index)),
    h(
      "div.score",
      h("b.popping", { key: score }, score),
      h("small", drawing.scoreUnit, Math.abs(score) !== 1 && "s"),
    ),
  );
}

export const seatCards = (drawing, view, presence) =>
  h(
    "ul.seats",
    { "aria-label": "Players" },
    view.match.seats.map((seat) => seatCard(drawing, view, seat, presence)),
  );

/** The scores alone, for when the seats' cards are out of sight. `looks` is by character. */
export const scoreLine = (looks, { seats, scores, mySeat }) =>
  h(
    "ul.score-line",
    { "aria-hidden": true },
    seats.map(({ index, character }) =>
      h("li.with-portrait", { class: index === mySeat && "own" }, portrait(looks[character.key]), h("b", scores[index])),
    ),
  );

/** A row of small faces, for a list of matches. */
export const company = (drawing, seats) =>
  h(
    "span.company",
    seats.map((seat) => (seat.player ? portrait(lookOf(drawing, seat)) : h("span.vacant"))),
  );

export function characterChoice(drawing, characters) {
  const choice = (character, index) =>
    h(
      "label.choice",
      { key: character.key },
      h("input", {
        type: "radio",
        name: "character",
        value: character.key,
        required: true,
        after: index === 0 ? checkedAtFirst : undefined,
      }),
      portrait(lookOf(drawing, { character, index })),
      character.name,
    );
  return (
    characters.length > 0 &&
    h("fieldset", h("legend", "Who will you be?"), h("div.choices", characters.map(choice)))
  );
}

export const freeCharacters = ({ game, seats }) =>
  game.characters.filter(({ key }) => !seats.some((seat) => seat.character?.key === key));
