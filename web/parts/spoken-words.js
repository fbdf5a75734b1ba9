// What a thing on the page says, for a player who has pointed at it.

const CONTROLS = "a, button, input, label, select, summary, textarea";
const CARDS = ".wish, .drawn-card, .plain li";
const THINGS = "li, dl > div, tr, p, h1, h2, h3, blockquote, legend, small";
const PICTURES = "[role=img]";
/** What is not read along with the thing around it. So one tap never reads out a whole hand. */
const LEFT_OUT = "ul, ol, button, select, textarea, [role=group], [aria-hidden=true], .secret";

/** The control that a tap on the element would work. A drawing may make one of any element. */
export function controlAt(element) {
  if (!element) return null;
  const isControl = element.matches(CONTROLS) || element.onclick;
  return isControl ? (element.labels?.[0] ?? element) : controlAt(element.parentElement);
}

function wordsIn(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  const parts = [...node.childNodes].filter((child) => !child.matches?.(LEFT_OUT));
  const words = node.getAttribute("aria-label") ?? parts.map(wordsIn).join("");
  return node.matches("bdi:not(.chip), a") ? words : ` ${words} `;
}

export function wordsAt(element) {
  const around = [CARDS, THINGS, PICTURES].map((kind) => element.closest(kind));
  const thing = controlAt(element) ?? around.find(Boolean);
  if (!thing) return "";
  const chosen = thing.querySelector("select")?.selectedOptions[0]?.text ?? "";
  return `${wordsIn(thing)} ${chosen}`.replace(/\s+/g, " ").trim();
}
