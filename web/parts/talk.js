// Table talk: set phrases, shown as bubbles for a moment and then in a short list.

import { remember, remembered } from "../api/remembered.js";
import { ask, now } from "../api/requests.js";
import { inSlot } from "../api/slots.js";
import { subscribe } from "../api/subscriptions.js";
import { lookOf, portrait } from "../art/figures.js";
import { h } from "../dom.js";
import { seatName } from "../words.js";
import { actionButton } from "./forms.js";
import { announce } from "./messages.js";
import { isPerson } from "./sides.js";

const BUBBLE_MS = 6000;
const MOST_SHOWN = 3;
const SAID = "seat at phrase { text }";
const SAY = `mutation($id: ID!, $key: String!) { say(matchId: $id, phrase: $key) { ${SAID} } }`;
const TALK = `subscription($id: ID!) { tableTalk(matchId: $id) { ${SAID} } }`;

/** Returns a function that describes the panel and the bubbles. Nobody talks to bots. */
export function tableTalk(drawing, { matchId: id, seats, mySeat }, redraw, signal) {
  if (seats.filter(isPerson).length < 2) return () => null;
  const heard = new Map();
  const fresh = new Set();
  let phrases = [];
  let isMuted = remembered(inSlot("muted")) === true;
  let isChoosing = false;

  function hear(said) {
    const key = `${said.seat} ${said.at}`;
    if (heard.has(key)) return; // Each new connection starts with the last minute's phrases.
    heard.set(key, { ...said, key });
    if (now() - Date.parse(said.at) < 2 * BUBBLE_MS) {
      fresh.add(key);
      setTimeout(() => fresh.delete(key) && redraw(), BUBBLE_MS);
      if (!isMuted) announce(`${seatName(seats[said.seat])} says: ${said.phrase.text}`);
    }
    redraw();
  }

  function choose(isWanted) {
    isChoosing = isWanted;
    redraw();
  }

  async function say(key) {
    choose(false);
    document.querySelector(".talk button").focus({ preventScroll: true });
    hear((await ask(SAY, { id, key })).say);
  }

  function mute() {
    isMuted = !isMuted;
    choose(false);
    remember(inSlot("muted"), isMuted || null);
  }

  const onData = (data) => hear(data.tableTalk);
  subscribe({ query: TALK, variables: () => ({ id }), onData, signal });
  if (mySeat !== null)
    ask("{ phrases { key text } }").then((data) => {
      phrases = data.phrases;
      redraw();
    });

  return ({ seats }) => {
    const latest = isMuted ? [] : [...heard.values()].slice(-MOST_SHOWN);
    const line = ({ key, seat, phrase }) =>
      h(
        "li.with-portrait",
        { key },
        portrait(lookOf(drawing, seats[seat])),
        h("span", h("b", seatName(seats[seat]), ": "), phrase.text),
      );
    const opener = { "aria-expanded": isChoosing, onclick: () => choose(!isChoosing) };
    return h(
      "section.panel.talk",
      { "aria-label": "Table talk" },
      h(
        "div.headline",
        isMuted
          ? h("p.quiet", "Table talk is muted.")
          : phrases.length > 0
            ? h("button.small", opener, "Say something")
            : h("p.quiet", "Table talk"),
        h("button.small", { onclick: mute }, isMuted ? "Unmute" : "Mute"),
      ),
      isChoosing &&
        h(
          "div.row.phrases",
          phrases.map(({ key, text }) => actionButton("small", () => say(key), text)),
        ),
      h("ol.heard", latest.map(line)),
      h("ol.bubbles", { "aria-hidden": true }, latest.filter(({ key }) => fresh.has(key)).map(line)),
    );
  };
}
