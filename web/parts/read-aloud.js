// Reading aloud, for a player who can't read yet: its switch, and the ear. A tap on a card or a
// sentence reads it. After a tap on the ear, the next tap reads a button too, and doesn't press it.

import { INK, icon, line, outlined, shape } from "../art/shapes.js";
import { h, render } from "../dom.js";
import { listed, playerName, seatName } from "../words.js";
import { clearNotice, notify } from "./messages.js";
import * as speech from "./speech.js";
import { controlAt, wordsAt } from "./spoken-words.js";

const HOW_TO = "I'll read to you. Tap a card to hear it. To hear a button, tap the ear first.";
const NO_VOICE = "This device has no English voice of its own, so the page can't read aloud.";

const LOUDSPEAKER = outlined(2.5, shape("M-16-6H-9L1-14V14L-9 6H-16Z", "#fff"));
const WAVES = line("M7-6Q11 0 7 6M12-12Q20 0 12 12", INK, 2.5);
const CROSS = line("M7-5 17 5M17-5 7 5", INK, 2.5);
const EAR = [
  outlined(2.5, shape("M-11-5C-11-21 13-21 13-5 13 3 6 5 5 11 4 19-8 19-9 11Z", "#ffd9c2")),
  line("M-4-5C-4-12 6-12 6-5M-4-2Q2 0-2 6", INK, 2.5),
];

let isAsking = false;
let isMissingVoice = false;

const isOn = () => speech.wantsSpeech() && speech.hasVoice();

function begin() {
  speech.answer(HOW_TO);
  speech.sayTurn();
}

function flip() {
  speech.setSpeech(!speech.wantsSpeech());
  isMissingVoice = speech.wantsSpeech() && !speech.hasVoice();
  if (isMissingVoice) notify(NO_VOICE);
  begin();
  dispatchEvent(new Event("speechchange"));
}

export const speechSwitch = () =>
  h(
    "button.speech",
    {
      "aria-label": "Read aloud",
      "aria-pressed": speech.wantsSpeech(),
      class: isOn() && "gold",
      onclick: flip,
    },
    icon(20, [LOUDSPEAKER, isOn() ? WAVES : CROSS]),
  );

function ask() {
  isAsking = !isAsking;
  speech.answer(isAsking && "Tap what you want to hear.");
  drawEar();
}

function drawEar() {
  document.body.classList.toggle("aloud", isOn());
  const props = { "aria-label": "Hear a button", "aria-pressed": isAsking, onclick: ask };
  render(
    document.getElementById("ear"),
    // The pane takes the tap, so that not even a plug-in's own handlers get it.
    isOn() && [isAsking && h("div.pane"), h("button.speech.gold", props, icon(20, EAR))],
  );
}

function onTap(event) {
  const { target, clientX, clientY } = event;
  if (!isOn() || target.closest(".speech")) return;
  if (isAsking) {
    event.preventDefault();
    event.stopImmediatePropagation();
    isAsking = false;
    drawEar();
    const meant = target.matches(".pane") ? document.elementFromPoint(clientX, clientY) : target;
    speech.answer(meant && wordsAt(meant));
    return;
  }
  const words = !controlAt(target) && !target.closest("[role=group]") && wordsAt(target);
  if (words) speech.answer(words);
  else speech.unlockSpeech();
}

/** Whose turn it is, and what she is to do. It is null while her own move is being shown. */
export function turnWords(drawing, view) {
  const { seats, mySeat, waitingFor } = view.match;
  if (view.moves.length > 0)
    return `Your turn, ${playerName(seats[mySeat].player)}! ${drawing.task?.(view) ?? ""}`.trim();
  if (waitingFor.includes(mySeat)) return null;
  const names = waitingFor.map((seat) => seatName(seats[seat]));
  return names.length === 1 ? `It's ${names[0]}'s turn.` : `Waiting for ${listed(names)}.`;
}

addEventListener("click", onTap, { capture: true });
addEventListener("speechchange", () => {
  isAsking = false;
  if (isMissingVoice && speech.hasVoice()) {
    isMissingVoice = false;
    clearNotice();
    begin();
  }
  drawEar();
});
drawEar();
