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

/** What the server's sentences call a seat. */
export const seatName = (seat) => seat.character?.name ?? `Seat ${seat.index}`;

export const playerName = (player) => (player.isBot ? "Bot" : (player.name ?? "A former player"));
