import { figure } from "../../art/figures.js";
import * as art from "../../art/shapes.js";
import { h } from "../../dom.js";
import { counted, friendName, personAt, seatName } from "../../words.js";
import { LOOKS, emblem, faceOf, stars, wishCard, wordsOf } from "./pieces.js";
import { placing } from "./placing.js";
import { roundResult, unseenRound } from "./results.js";

const { GOLD, PAINT, block, outlined, placed } = art;
const STAGES = { WRITING: "Write", GIVING: "Give", RANKING: "Rank", SHARING: "Share" };

const moon = outlined(2.5, art.shape("M8-26A27 27 0 1 0 26 10 22 22 0 0 1 8-26Z", "#fff1b8"));

const night = (width, height) => [
  block(0, 0, width, height, 0, "#1d2a6e"),
  art
    .scatter(width / 9, width, height)
    .map(({ x, y, luck }) =>
      placed(x, y, 0.15 + luck / 2, art.patch(art.SPARKLE, luck > 0.6 ? GOLD : "#fff")),
    ),
  art.oval(width * 0.2, height + 22, width * 0.5, 62, "#2f4a9c"),
  art.oval(width * 0.75, height + 30, width * 0.6, 62, "#3a62b3"),
];

const NIGHT = h("g", night(720, 140), placed(664, 44, 1, moon));

/** The friends on their hill. A star hangs over each one who is done. */
function hilltop({ match, table }) {
  const friends = table.diaries.map(({ seat, done }) =>
    placed(
      360 + (seat - (match.seats.length - 1) / 2) * 120,
      130,
      0.9,
      figure(LOOKS[match.seats[seat].character.key]),
      done && placed(42, -96, 0.8, h("g.popping", art.star())),
    ),
  );
  return h("svg.hilltop", { viewBox: "0 0 720 140", "aria-hidden": true }, NIGHT, friends);
}

const progress = ({ round, stage }, { rounds }) =>
  h(
    "div.stages",
    h("b", `Round ${round} of ${rounds}`),
    h(
      "ol",
      Object.entries(STAGES)
        .filter(([key]) => round === 1 || key !== "WRITING")
        .map(([key, name]) => h("li", { key, "aria-current": key === stage && "step" }, name)),
    ),
  );

function slotButtons(view, wish, choices) {
  const isGiving = view.table.stage === "GIVING";
  const button = (slot) => {
    const seat = view.match.seats[slot];
    const name = isGiving && (personAt(seat) || seatName(seat));
    const onclick = () => {
      choices.toggle(wish.number, slot);
      view.redraw();
    };
    return h(
      "button.slot",
      {
        onclick,
        "aria-pressed": choices.slotOf(wish.number) === slot,
        "aria-label": isGiving ? `Give to ${name}` : counted(slot, "star"),
      },
      isGiving ? [faceOf(seat), h("span", name)] : [art.icon(21, art.star()), slot],
    );
  };
  return h(
    "div.slots",
    { role: "group", "aria-label": wordsOf(wish) },
    (isGiving ? choices.slots : choices.slots.toReversed()).map(button),
  );
}

function secretCards(view, { seat, secrets }) {
  const { match, table } = view;
  const choices = seat === match.mySeat && placing(view);
  const cards = { WRITING: secrets.written, GIVING: secrets.hand }[table.stage] ?? secrets.received;
  const footer = (wish) => {
    if (choices && choices.slots.length > 0) return slotButtons(view, wish, choices);
    const isThis = (each) => each.wishNumber === wish.number;
    const [gift, placed] = [secrets.gifts.find(isThis), secrets.ranking.find(isThis)];
    if (placed) return stars(placed.stars);
    const receiver = gift && match.seats[gift.toSeat];
    return receiver && h("span.with-portrait", faceOf(receiver), `For ${friendName(receiver)}`);
  };
  const owner = seat === match.mySeat ? "Your" : `${seatName(match.seats[seat])}'s`;
  const what = { WRITING: "own wishes", GIVING: "hand" }[table.stage] ?? "gifts";
  return (
    cards.length > 0 &&
    h(
      "section",
      { key: seat },
      h("h2", `${owner} ${what}`),
      h(
        "ul.wishes",
        cards.map((wish) => wishCard(wish, footer(wish))),
      ),
    )
  );
}

function sharedRanking({ seats }, { round, seat, wishes, remark }) {
  const rows = wishes.map(({ wish, stars: count, giver }) =>
    h("li", stars(count), h("bdi", wordsOf(wish)), h("small", `from ${friendName(seats[giver])}`)),
  );
  return h(
    "article.diary.popping",
    { key: `${round} ${seat}` },
    h("h3.with-portrait", faceOf(seats[seat]), `The diary of ${friendName(seats[seat])}`),
    h("ol", rows),
    remark?.text && h("blockquote", h("bdi", remark.text)),
  );
}

const blanks = (count) =>
  h(
    "ul.wishes.blanks",
    Array.from({ length: count }, () =>
      h("li.wish", art.icon(24, emblem(null)), h("p", "A blank card, for a wish of your own")),
    ),
  );

function sharedIn(view, round) {
  const result = roundResult(view, round);
  const rankings = view.table.rankingsShared.filter((each) => each.round === round);
  return h(
    "section",
    { key: "shared" },
    h("h2", result ? `How round ${round} ended` : `Shared in round ${round}`),
    result,
    h(
      "div.diaries",
      rankings.map((each) => sharedRanking(view.match, each)),
    ),
  );
}

export function board(view) {
  const { match, table } = view;
  const unseen = unseenRound(view);
  if (unseen) return h("div.night", hilltop(view), sharedIn(view, unseen));
  const shared = table.rankingsShared;
  const hasShared = (seat) =>
    shared.some((each) => each.seat === seat && each.round === table.round);
  const open = table.diaries.filter(({ seat, secrets }) => secrets && !hasShared(seat));
  return h(
    "div.night",
    hilltop(view),
    progress(table, match.options),
    table.stage === "WRITING" && match.takesWords && blanks(table.blanksLeft),
    open.map((diary) => secretCards(view, diary)),
    shared.length > 0 && sharedIn(view, shared.at(-1).round),
  );
}

const floatingCard = (x, y, tilt, category, colour) =>
  placed(
    x,
    y,
    1,
    art.turned(
      tilt,
      outlined(2.5, block(-24, -31, 48, 62, 8, PAINT[colour].light)),
      placed(0, 0, 0.85, emblem(category)),
    ),
  );

export const cover = () => [
  night(320, 170),
  placed(284, 34, 0.75, moon),
  floatingCard(112, 62, -16, "ACCOMPLISHMENTS", "PURPLE"),
  floatingCard(208, 62, 16, "TREASURES", "GREEN"),
  floatingCard(160, 50, 0, "EXPERIENCES", "PINK"),
  placed(52, 160, 0.9, figure(LOOKS.maple)),
  placed(266, 162, 0.85, figure(LOOKS.clover)),
];
