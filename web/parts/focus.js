/** Where in a form the focus last was: "field", "button", or null for anywhere else. */
let inForm = null;

/**
 * Redraws, and keeps a keyboard's place. A move's button goes once it is played: focus then waits
 * on the prompt, and goes on to the next move when there is one.
 */
export function keepingFocus(redraw) {
  const before = document.activeElement;
  if (!before?.matches(".prompt")) inForm = before?.form ? (before.matches("input") ? "field" : "button") : null;
  redraw();
  const prompt = document.querySelector(".prompt");
  const isWaiting = before === prompt || !before?.isConnected;
  if (!prompt || !isWaiting) return;
  if (inForm) {
    // She may be typing on, and a space would press a button.
    const field = inForm === "field" && prompt.querySelector("input");
    return (field || document.querySelector(".slot") || prompt).focus({ preventScroll: true });
  }
  const choices = [".slot", ".prompt button.gold:enabled", ".prompt .move:enabled"];
  const next = choices.map((selector) => document.querySelector(selector)).find(Boolean);
  // Focus never moves to "Rematch" or a form's button, which a held key would press.
  (next?.matches(".slot, .move:not(form *)") ? next : prompt).focus({ preventScroll: true });
}

// Since the focus goes on to the next move, a key that is held down would play one after another.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.matches(".move")) event.preventDefault();
});
