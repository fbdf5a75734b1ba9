// How well the bots that this profile asks for play.

import { remember, remembered } from "../api/remembered.js";
import { inSlot } from "../api/slots.js";
import { spelledOut } from "../words.js";
import { select } from "./forms.js";

const LEVELS = ["EASY", "MEDIUM", "STRONG"];

export const botLevel = () => LEVELS.find((level) => level === remembered(inSlot("botLevel"))) ?? LEVELS[0];

export const levelChoice = () =>
  select(
    "How good are the bots?",
    { class: "level", onchange: ({ target }) => remember(inSlot("botLevel"), target.value) },
    LEVELS.map((level) => [level, spelledOut(level)]),
    botLevel(),
  );
