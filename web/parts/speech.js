// The page's voice. It uses only a voice that works on the device, so no words are sent anywhere.
//
// Others may be listening. So a secret is never given to `say`, but only to `answer`.

import { remember, remembered } from "../api/remembered.js";
import { inSlot } from "../api/slots.js";

const MOST_WAITING = 10;
const NOVELTY = /speech\.synthesis\.voice|eloquence/; // Apple's bells, whispers and robots.
const MARKUP = /[<>[\]\p{Bidi_Control}]/gu; // Some voices take SSML, or commands in brackets.
const synthesis = globalThis.speechSynthesis;

let waiting = [];
let current = null;
let turn = null;
let hasSpoken = false;
let isAnswering = false;
let audience = [];

function localVoice() {
  const merit = (voice) =>
    4 * !NOVELTY.test(voice.voiceURI) + 2 * (voice.lang === navigator.language) + voice.default;
  return (synthesis?.getVoices() ?? [])
    .filter(({ localService, lang }) => localService && /^en\b/i.test(lang.replace("_", "-")))
    .sort((a, b) => merit(b) - merit(a))[0];
}

export const hasVoice = () => Boolean(localVoice());

export const wantsSpeech = (slot) => remembered(inSlot("read-aloud", slot)) === true;

/** Until `signal` aborts, what anyone may hear is also said for the children in these slots. */
export function speakAlsoFor(slots, signal) {
  if (signal.aborted) return;
  audience = slots;
  signal.addEventListener("abort", () => (audience = []));
}

export function setSpeech(isWanted) {
  remember(inSlot("read-aloud"), isWanted || null);
  if (!isWanted) audience = [];
  hush();
}

function speakNext() {
  const voice = localVoice();
  // An iPad drops an utterance that comes before the first tap, and never says that it has ended.
  const isBusy = current && (synthesis.speaking || synthesis.pending);
  if (!voice || isBusy || waiting.length === 0) return;
  const { text, isAnswer = false } = waiting.shift();
  isAnswering = isAnswer;
  const utterance = new SpeechSynthesisUtterance(text.replace(MARKUP, ""));
  const onend = () => {
    if (current !== utterance) return;
    current = null;
    speakNext();
  };
  const onstart = () => (hasSpoken = true);
  current = Object.assign(utterance, { voice, lang: voice.lang, onstart, onend, onerror: onend });
  synthesis.speak(utterance);
}

function enqueue(sentence) {
  const isWanted = wantsSpeech() || (!sentence.isAnswer && audience.some(wantsSpeech));
  if (!sentence.text || !isWanted || document.hidden) return;
  waiting = [...waiting, sentence].slice(-MOST_WAITING);
  speakNext();
}

/** Says what anyone may hear, after what is waiting. If the voice falls far behind, it skips. */
export const say = (text) => enqueue({ text });

/** Says whose turn it is, in place of an earlier turn that is still waiting to be said. */
export function sayTurn(text = turn) {
  turn = text;
  waiting = waiting.filter(({ isTurn }) => !isTurn);
  enqueue({ text, isTurn: true });
}

/** Says at once what the player has asked to hear. */
export function answer(text) {
  hush();
  enqueue({ text, isAnswer: true });
}

/** Stops an answer, which may be a secret. What anyone may hear goes on. */
export function hushAnswer() {
  if ((current && isAnswering) || waiting.some(({ isAnswer }) => isAnswer)) hush();
}

/** Stops in mid-sentence, and forgets what is waiting. */
export function hush() {
  waiting = [];
  if (!current) return;
  current = null;
  synthesis.cancel();
}

/** Call it inside a tap. A browser lets a page speak only once it has done so inside one. */
export function unlockSpeech() {
  if (!hasSpoken) answer(turn ?? " ");
}

if (synthesis) {
  synthesis.getVoices(); // Some browsers start loading their voices only when asked.
  synthesis.onvoiceschanged = () => {
    dispatchEvent(new Event("speechchange"));
    speakNext();
  };
}

addEventListener("hashchange", () => {
  turn = null;
  hush();
});
addEventListener("pagehide", hush);
addEventListener("slotchange", () => dispatchEvent(new Event("speechchange")));
