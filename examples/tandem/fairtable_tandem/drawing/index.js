// How Fairtable's page shows Tandem: the trick on a green cloth, and her hand as cards to tap.

const SIGNS = { CLUBS: "♣", DIAMONDS: "♦", HEARTS: "♥", SPADES: "♠" };
const PLACES = ["south", "west", "north", "east"];

const isSame = (one, other) => one.suit === other.suit && one.rank === other.rank;

export default function drawing({ h, moveButton, seatName, face, counted }) {
  const card = ({ suit, rank }) =>
    h(
      "span.tandem-card",
      { class: suit.toLowerCase(), role: "img", "aria-label": `${rank} of ${suit.toLowerCase()}` },
      h("b", rank),
      SIGNS[suit],
    );

  function board({ match, table, effects }) {
    // A full trick leaves the table at once, so it is shown from the effects until the next lead.
    const laid = effects.filter((effect) => effect.__typename === "TandemLaid");
    const trick = laid.slice(-(laid.length % 4 || 4));
    const taken = trick.length === 4 && effects.findLast((e) => e.__typename === "TandemTrickTaken");
    const place = (seat) => {
      const played = trick.find((effect) => effect.seat === seat.index);
      const side = PLACES[(seat.index - (match.mySeat ?? 0) + 4) % 4];
      return h(
        "div.tandem-place",
        { class: side },
        h("span.with-portrait", face(seat), seat.index === match.mySeat ? "You" : seatName(seat)),
        played ? card(played.card) : h("span.tandem-card.empty"),
      );
    };
    const middle = taken
      ? `${seatName(match.seats[taken.seat])} took this trick.`
      : `First to ${counted(match.options.target, "trick")}`;
    return h("div.tandem", { title: table.summary }, match.seats.map(place), h("p", middle));
  }

  function controls(view) {
    const hand = view.table.hands[view.match.mySeat] ?? [];
    const held = (each) => {
      const move = view.moves.find((move) => isSame(move.card, each));
      return move ? moveButton(view, move, "square gold", card(each)) : card(each);
    };
    return h("div.row.tandem-hand", hand.map(held));
  }

  return {
    tagline: "Take tricks with your partner, who sits opposite.",
    scoreUnit: "trick",
    looks: {
      fox: { animal: "fox", colour: "RED" },
      hare: { animal: "rabbit", colour: "BLUE" },
      owl: { animal: "bear", colour: "GREEN" },
      wren: { animal: "cat", colour: "YELLOW" },
    },
    rules: {
      "TA-1": "Four play, and partners sit opposite each other.",
      "TA-2": "Only you can see your hand.",
      "TA-3": "The leader plays any card. The others follow its suit if they can.",
      "TA-4": "The highest card of that suit takes the trick, and its player leads next.",
      "TA-5": "The first team to take enough tricks wins.",
    },
    board,
    controls,
  };
}
