import { hopAlong, leapTo } from "../../art/movers.js";
import { ballsIn, retell } from "./balls.js";
import { board, cover } from "./board.js";
import { controls, holdings, task, whyItEnded } from "./controls.js";
import { LOOKS } from "./pieces.js";
import { RULES } from "./rules.js";

const ITEM = "{ number itemType colour name }";
const FIELDS = {
  edition: "... on GlamourEdition { goalPoints board { size spaces { number kind x y roads } } }",
  table: `... on GlamourTable {
    seat glamourStage steps lastRoundCause
    wardrobes { seat space outfit ${ITEM} hand ${ITEM} }
    piles { itemType space count trend ${ITEM} } }`,
  move: `... on GlamourWear { item ${ITEM} }
    ... on GlamourTakeRoad { space }
    ... on GlamourVisitCastle { space itemType }`,
  effect: `... on GlamourDieRolled { steps }
    ... on GlamourWalked { seat route }
    ... on GlamourTransported { seat space }
    ... on GlamourItemDealt { seat item ${ITEM} }
    ... on GlamourItemWorn { seat item ${ITEM} }
    ... on GlamourItemTaken { seat item ${ITEM} }
    ... on GlamourTrendSet { item ${ITEM} }
    ... on GlamourBallAttended { seat points fabulous }
    ... on GlamourGameEnded { lastRoundCause }`,
};

function* animate(effect, { table, scene, effects }) {
  switch (effect.__typename.replace("Glamour", "")) {
    case "DieRolled":
      scene.roll = { key: ++scene.beat, steps: effect.steps };
      yield 750;
      break;
    case "Walked":
      yield* hopAlong(table.wardrobes[effect.seat], effect.route);
      break;
    case "Transported":
      yield* leapTo(table.wardrobes[effect.seat], effect.space);
      break;
    case "ItemTaken":
      scene.item = effect.item;
      table.wardrobes[effect.seat].hand.push(effect.item);
      yield 1000;
      scene.item = null;
      break;
    case "TrendSet":
      table.piles.find((pile) => pile.itemType === effect.item.itemType).trend = effect.item;
      break;
    case "BallAttended":
      scene.ball = ballsIn(effects).at(-1);
      yield 2000;
      scene.ball = null;
  }
}

function sceneAfter(effects) {
  const rolled = effects.findLast(({ __typename }) => __typename === "GlamourDieRolled");
  return { roll: rolled && { steps: rolled.steps } };
}

export default {
  tagline: "Tour the castles, follow the trends and shine at the ball.",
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
  sceneAfter,
  retell,
  whyItEnded,
};
