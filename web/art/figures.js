// The movers: four animals, told apart by their ears as well as by their colours.

import { h } from "../dom.js";
import * as art from "./shapes.js";

const { INK, PAINT, disc, dot, line, mirrored, outlined, oval, patch, placed, shape } = art;
const BLUSH = "#ff9db8";

const ANIMALS = {
  rabbit: {
    fur: "#fffdf8",
    ear: ["M-21-74C-35-98-27-116-19-114S-5-96-8-80Z", "M-17-83C-25-97-22-107-19-106S-12-96-13-85Z"],
  },
  cat: {
    fur: "#b9b4d0",
    ear: ["M-26-66-27-95-6-82Z", "M-22-76-23-88-14-82Z"],
    marks: mirrored(line("M-22-56-33-58M-22-52-32-49", INK, 1.5)),
  },
  fox: {
    fur: "#ff9a4d",
    ear: ["M-26-64Q-37-84-31-101Q-14-96-6-81Z", "M-23-76Q-28-85-27-93Q-19-89-15-82Z"],
    marks: patch("M-25-60Q-10-62 0-53Q10-62 25-60C22-35-22-35-25-60Z", "#fff6ea"),
  },
  bear: {
    fur: "#b98058",
    ear: ["M-25-70A11 11 0 1 1-10-82Z", "M-23-77A5 5 0 1 1-16-82Z"],
    marks: oval(0, -52, 11, 9, "#f6dfc2", { stroke: "none" }),
  },
};

const BY_SEAT = [
  { animal: "rabbit", colour: "BLUE" },
  { animal: "cat", colour: "YELLOW" },
  { animal: "fox", colour: "GREEN" },
  { animal: "bear", colour: "PURPLE" },
];

/** A look is `{ animal, colour, crowned }`. A game's `looks` give one for each character. */
export const lookOf = (drawing, seat) =>
  drawing.looks[seat.character?.key] ?? BY_SEAT[seat.index % BY_SEAT.length];

export function head({ animal, crowned }) {
  const { fur, ear, marks } = ANIMALS[animal];
  return outlined(
    2.5,
    mirrored([shape(ear[0], fur), patch(ear[1], BLUSH)]),
    oval(0, -62, 27, 23, fur),
    marks,
    mirrored([dot(-11, -62, 3.8, INK), dot(-10, -63.5, 1.3, "#fff"), dot(-17, -53, 4, BLUSH, 0.8)]),
    patch("M-3.5-57H3.5L0-53Z", INK),
    line("M-5-51Q-2-47 0-52Q2-47 5-51", INK, 1.6),
    crowned && placed(0, -89, 0.78, art.crown()),
  );
}

/** The player stands on (0, 0), and is about 100 tall. */
export function figure(look, gown = look.colour) {
  const { main, light } = PAINT[gown];
  return [
    art.shadow(0, 30),
    outlined(
      2.5,
      shape("M-11-44C-20-32-29-16-29-6Q0 6 29-6C29-16 20-32 11-44Z", main),
      patch("M0-36Q-11-20-13-3Q0 0 13-3Q11-20 0-36Z", light),
      line("M-24-11Q0-1 24-11", "#fff", 3, { "stroke-dasharray": "0 6" }),
      mirrored(disc(-20, -29, 5.5, ANIMALS[look.animal].fur)),
    ),
    head(look),
  ];
}

export const portrait = (look) =>
  h(
    "svg.portrait",
    { viewBox: "-44 -117 88 88", "aria-hidden": true },
    disc(0, -68, 37, PAINT[look.colour].light, {
      stroke: PAINT[look.colour].main,
      "stroke-width": 4,
    }),
    head(look),
  );

export const fullLength = (look) =>
  h("svg.figure", { viewBox: "-42 -118 84 128", "aria-hidden": true }, figure(look));
