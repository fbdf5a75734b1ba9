// Forgives a double tap, on every screen. The second tap counts only on a control that was already
// there, looking the same, when the first one fell. So five quick taps on one button are five taps,
// and a button that takes another's place gets none of them.

const DOUBLE_TAP_MS = 600;
const FINGER_PX = 48;
const WOBBLE_PX = 6; // A pressed button dips a little.
const CONTROLS = "a, button, input, label, select, summary, textarea, .target";
const TRAITS = ["href", "disabled", "aria-label", "aria-pressed"];

let lastTap = null;

function controlOf(element) {
  const control = element?.closest?.(CONTROLS);
  return control?.labels?.[0] ?? control; // A field and its label are one control.
}

const meaningOf = (control) =>
  JSON.stringify([control.textContent, TRAITS.map((name) => control.getAttribute(name))]);

const between = (least, value, most) => Math.max(least, Math.min(value, most));

/** The controls that are in sight around a finger, each with its place and meaning. */
function controlsAround(x, y) {
  const around = new Map();
  for (const control of document.querySelectorAll(CONTROLS)) {
    const { left, top, right, bottom } = control.getBoundingClientRect();
    const gap = Math.hypot(between(left, x, right) - x, between(top, y, bottom) - y);
    if (gap > FINGER_PX) continue;
    const uppermost = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    if (controlOf(uppermost) === control)
      around.set(control, { left, top, meaning: meaningOf(control) });
  }
  return around;
}

function isStray({ target, clientX, clientY, timeStamp }) {
  const control = controlOf(target);
  if (!control || !lastTap || timeStamp - lastTap.timeStamp > DOUBLE_TAP_MS) return false;
  if (Math.hypot(clientX - lastTap.clientX, clientY - lastTap.clientY) > FINGER_PX) return false;
  if (control === lastTap.control) return meaningOf(control) !== lastTap.meaning;
  const before = lastTap.around.get(control);
  if (before?.meaning !== meaningOf(control)) return true;
  const { left, top } = control.getBoundingClientRect();
  return Math.hypot(left - before.left, top - before.top) > WOBBLE_PX;
}

function guard(event) {
  if (event.detail === 0) return; // A keyboard or a script pressed it.
  if (isStray(event)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === "click") {
    const { clientX, clientY, timeStamp } = event;
    const control = controlOf(event.target);
    const [meaning, around] = [control && meaningOf(control), controlsAround(clientX, clientY)];
    lastTap = { clientX, clientY, timeStamp, control, meaning, around };
  }
}

// A field takes the focus, and a list opens, before the click.
for (const type of ["mousedown", "click"]) addEventListener(type, guard, { capture: true });
