// Messages to the player: banners, and announcements for screen readers.

import { h, render } from "../dom.js";

const byId = (id) => document.getElementById(id);

let leaving;

/** It makes room for itself above the screen, and leaves once a slow reader has had time. */
export function notify(text) {
  clearTimeout(leaving);
  leaving = setTimeout(clearNotice, 5000 + 80 * text.length);
  const close = h("button.small", { onclick: clearNotice }, "OK");
  render(byId("notice"), h("div.panel", { key: text }, h("p", text), close));
}

export const clearNotice = () => render(byId("notice"));

/** For screen readers. */
export function narrate(text) {
  const narrator = byId("narrator");
  narrator.append(Object.assign(document.createElement("p"), { textContent: text }));
  if (narrator.childElementCount > 20) narrator.firstChild.remove();
}

export function confirmed(question, consequence, yes) {
  const dialog = byId("question");
  const answer = (value) => ({ onclick: () => dialog.close(value) });
  render(
    dialog,
    h("h2", { id: "question-title" }, question),
    h("p", consequence),
    h("div.row", h("button", answer(""), "No, go back"), h("button.danger", answer("yes"), yes)),
  );
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

/** A question belongs to the screen that asked it, so leaving answers no. */
export const withdrawQuestion = () => byId("question").close("");

export function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
