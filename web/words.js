export const counted = (count, noun) => `${count} ${noun}${Math.abs(count) === 1 ? "" : "s"}`;

export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** `MAKE_UP` and `gemsOwed` as words. */
export const spelledOut = (name) =>
  capitalised(
    name
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .replaceAll("_", " ")
      .toLowerCase(),
  );

const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };

export const ordinal = (place) =>
  place + ENDINGS[new Intl.PluralRules("en", { type: "ordinal" }).select(place)];

export const moment = (time) =>
  new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export function duration(seconds) {
  if (seconds >= 2 * 86400) return counted(Math.floor(seconds / 86400), "day");
  if (seconds >= 3600) return counted(Math.floor(seconds / 3600), "hour");
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** Someone's own text, fenced so that right-to-left letters can't reorder the words around it. */
export function isolated(text) {
  const plain = text.replace(/\p{Bidi_Control}/gu, "");
  return RIGHT_TO_LEFT.test(plain) ? `\u2068${plain}\u2069` : plain;
}

/** A player's name, made safe to use alone, in a sentence, in a label or in a title. */
export const playerName = (player) =>
  player.isBot ? "Bot" : isolated(player.name ?? "A former player");

/** A length of time that is not counting down: "30 seconds", "2 minutes", "1 day". */
export function period(seconds) {
  const units = Object.entries({ day: 86400, hour: 3600, minute: 60, second: 1 });
  const [unit, length] = units.find(([, length]) => seconds % length === 0);
  return counted(seconds / length, unit);
}

/** A rating as the page shows it. A newcomer has 1000, where the API's `points` are 0. */
export const rating = (points) => Math.max(0, Math.round(1000 + 40 * points));

/** Tells apart players of one name. It is empty for a bot and for an erased player. */
export const playerTag = (player) =>
  player.name && player.tag && !player.isBot ? `#${player.tag}` : "";

/** What to call a seat: its character, or else its player. People count seats from 1. */
export function seatName({ character, player, index }) {
  if (character) return character.name;
  if (player?.isBot) return `Bot ${index + 1}`;
  return player?.name ? playerName(player) : `Player ${index + 1}`;
}

export const personAt = ({ player }) => player?.name && !player.isBot && playerName(player);

/** A seat's character with her own name, for where it matters which person is meant. */
export const friendName = (seat) =>
  seat.character && personAt(seat) ? `${seatName(seat)} (${personAt(seat)})` : seatName(seat);
