import { board, cover } from "./board.js";
import { controls, holdings, task } from "./controls.js";
import { LOOKS } from "./pieces.js";
import { unseenRound } from "./results.js";
import { retell } from "./retelling.js";
import { RULES } from "./rules.js";

const CARD = "{ number category printed written { text } }";
const WORDS = "{ number written { text } }";
const FIELDS = {
  edition: "",
  table: `... on WishesTable {
    round stage blanksLeft
    diaries { seat done stars results { round stars points } secrets {
      written ${CARD} hand ${CARD} received ${CARD}
      gifts { wishNumber toSeat } ranking { wishNumber stars } } }
    rankingsShared { round seat remark { text } wishes { stars giver wish ${CARD} } } }`,
  move: `... on WishesGive { gifts { wishNumber toSeat } }
    ... on WishesRank { ranking { wishNumber stars } }`,
  effect: `... on WishesStarsEarned { seat stars }
    ... on WishesBlankWritten { wish ${WORDS} }
    ... on WishesHandDealt { wishes ${WORDS} }
    ... on WishesGiftsReceived { wishes ${WORDS} }
    ... on WishesRankingShared { wishesShared { wish ${WORDS} } }`,
};

function* animate(effect, { table }) {
  if (effect.__typename === "WishesStarsEarned") {
    table.diaries[effect.seat].stars += effect.stars;
    yield 300;
  }
}

export default {
  tagline: "Give each friend the wish that you think she will love most.",
  scoreUnit: "point",
  looks: LOOKS,
  rules: RULES,
  fields: () => FIELDS,
  cover,
  board,
  controls,
  task,
  holdings,
  animate,
  sceneAfter: () => ({}),
  retell,
  chapter: (view) => `${view.table.stage} ${unseenRound(view)}`,
};
