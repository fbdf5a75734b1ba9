/**
 * Redraws, and keeps a keyboard's place. A move's button goes once it is played: focus then waits
 * on the prompt, and goes on to the next move when there is one.
 */
export function keepingFocus(redraw) {
  const before = document.activeElement;
  redraw();
  const prompt = document.querySelector(".prompt");
  const isWaiting = before === prompt || !before?.isConnected;
  if (!prompt || !isWaiting) return;
  const choices = [".slot", ".prompt button.gold:enabled", ".prompt .move:enabled"];
  const next = choices.map((selector) => document.querySelector(selector)).find(Boolean);
  // Focus never moves to "Rematch" or a form's button, which a held key would press.
  (next?.matches(".slot, .move:not(form *)") ? next : prompt).focus({ preventScroll: true });
}

// Since the focus goes on to the next move, a key that is held down would play one after another.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.matches(".move")) event.preventDefault();
});
