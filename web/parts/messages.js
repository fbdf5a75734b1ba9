// Messages to the player: banners, and announcements for screen readers.

import { h, render } from "../dom.js";
import { answer, hushAnswer, say } from "./speech.js";

const byId = (id) => document.getElementById(id);

let leaving;

/** Shows a message above the screen, for as long as a slow reader needs. */
export function notify(text) {
  clearTimeout(leaving);
  leaving = setTimeout(clearNotice, 5000 + 80 * text.length);
  const close = h("button.small", { onclick: clearNotice }, "OK");
  render(byId("notice"), h("div.panel", { key: text }, h("p", text), close));
  say(text);
}

export const clearNotice = () => render(byId("notice"));

/** Announces a text to screen readers. */
export function narrate(text) {
  const narrator = byId("narrator");
  narrator.append(Object.assign(document.createElement("p"), { textContent: text }));
  if (narrator.childElementCount > 20) narrator.firstChild.remove();
}

/** Announces a text to screen readers, and aloud to whoever is near. It must hold no secret. */
export function announce(text) {
  narrate(text);
  say(text);
}

export function confirmed(question, consequence, yes) {
  const dialog = byId("question");
  const closing = (value) => ({ onclick: () => dialog.close(value) });
  render(
    dialog,
    h("h2", { id: "question-title" }, question),
    h("p", consequence),
    h("div.row", h("button", closing(""), "No, go back"), h("button.danger", closing("yes"), yes)),
  );
  dialog.returnValue = "";
  dialog.showModal();
  answer(`${question} ${consequence} The red button says: ${yes}.`);
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

/** Answers an open question with no, as when its screen is left. */
export const withdrawQuestion = () => byId("question").close("");

/** Leaves nothing of what only one player was told, in sight, in a live region or in the voice. */
export function forgetMessages() {
  hushAnswer();
  withdrawQuestion();
  for (const id of ["notice", "narrator", "question"]) render(byId(id));
}

export function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
