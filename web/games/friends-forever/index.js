import { hopAlong, leapTo } from "../../art/movers.js";
import { board, cover } from "./board.js";
import { controls, holdings, task } from "./controls.js";
import { LOOKS } from "./pieces.js";
import { RULES } from "./rules.js";

const FIELDS = {
  edition: `... on FriendsForeverEdition {
    canvasWidth canvasHeight spaceRadius spinner gemCastle { x y } track { symbol x y }
    friendCards { name steps } foeCards { name count } }`,
  table: `... on FriendsForeverTable {
    turnSeat turnStage gemsInCastle gemsOwed gemAdvice
    boxes { seat space blue yellow green purple } }`,
  move: `... on FriendsForeverGiveGem { gemColour toSeat }
    ... on FriendsForeverOfferGem { gemColour }
    ... on FriendsForeverChoosePartner { toSeat }`,
  effect: `... on FriendsForeverNumberSpun { steps }
    ... on FriendsForeverPrincessSpun { princess }
    ... on FriendsForeverAdviceSpun { princess }
    ... on FriendsForeverPrincessMoved { seat fromSpace space }
    ... on FriendsForeverPrincessSummoned { seat space }
    ... on FriendsForeverGemDrawn { seat gemColour }
    ... on FriendsForeverGemGiven { seat toSeat gemColour }
    ... on FriendsForeverGemsTraded { seat toSeat gemGiven gemReceived }
    ... on FriendsForeverFriendDrawn { friendIndex }
    ... on FriendsForeverFoeDrawn { foeIndex }`,
};

/** Animates a gem's move. `from` is a seat, or null for the castle. */
function* passGem({ table, scene }, colour, from, to) {
  scene.gem = { key: ++scene.beat, colour, from, to };
  if (from === null) table.gemsInCastle -= 1;
  else table.boxes[from][colour.toLowerCase()] -= 1;
  yield 600;
  table.boxes[to][colour.toLowerCase()] += 1;
  scene.gem = null;
}

function* showCard(scene, card) {
  scene.card = card;
  yield 1600;
  scene.card = null;
}

const routeOf = ({ fromSpace, space }) =>
  Array.from({ length: space - fromSpace }, (_, step) => fromSpace + step + 1);

function* animate(effect, view) {
  const { table, scene, edition } = view;
  switch (effect.__typename.replace("FriendsForever", "")) {
    case "NumberSpun":
    case "PrincessSpun":
    case "AdviceSpun":
      scene.spin = { key: ++scene.beat, result: effect.steps ?? effect.princess };
      yield 950;
      break;
    case "PrincessMoved":
      yield* hopAlong(table.boxes[effect.seat], routeOf(effect));
      break;
    case "PrincessSummoned":
      yield* leapTo(table.boxes[effect.seat], effect.space);
      break;
    case "GemDrawn":
      yield* passGem(view, effect.gemColour, null, effect.seat);
      break;
    case "GemGiven":
      yield* passGem(view, effect.gemColour, effect.seat, effect.toSeat);
      break;
    case "GemsTraded":
      yield* passGem(view, effect.gemGiven, effect.seat, effect.toSeat);
      yield* passGem(view, effect.gemReceived, effect.toSeat, effect.seat);
      break;
    case "FriendDrawn":
      yield* showCard(scene, edition.friendCards[effect.friendIndex]);
      break;
    case "FoeDrawn":
      yield* showCard(scene, edition.foeCards[effect.foeIndex]);
  }
}

function sceneAfter(effects) {
  const spun = effects.findLast(({ __typename }) => __typename.endsWith("Spun"));
  return { spin: spun && { result: spun.steps ?? spun.princess } };
}

export default {
  tagline: "Spin, skip along the path and fill your box with gems.",
  scoreUnit: "gem",
  placesNote: "Second place goes to the most gems of her own colour.",
  placeDetail({ boxes }, { index, character }) {
    const colour = LOOKS[character.key].colour.toLowerCase();
    return `${boxes[index][colour]} ${colour}`;
  },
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
};
