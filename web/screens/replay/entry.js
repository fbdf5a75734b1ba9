// One entry: who did what, whose word that is, and the rule behind each effect.

import { h } from "../../dom.js";
import { actionButton } from "../../parts/forms.js";
import { withSeatNames } from "../../parts/story.js";
import { mark } from "../../proof/checks.js";
import { flawWords } from "../../proof/flaws.js";
import { moment, playerName, seatName } from "../../words.js";
import { effectWords } from "./effects.js";

function author({ by, seat, referee }, seats) {
  const name = seats[seat] ? seatName(seats[seat]) : "A player";
  const others = {
    BOT: `A bot, as ${name}`,
    CLOCK: `The clock, for ${name}`,
    REFEREE: referee ? `${playerName(referee)}, as a referee` : "A referee",
    SYSTEM: "The server",
  };
  return others[by] ?? name;
}

/** Says whose word an entry is. Signatures can be checked only once the match is over. */
function whoseWord({ by, move, effects }, { signed }, inquiry) {
  const has = (kind) => effects.some(({ __typename }) => __typename === kind);
  if (has("ProofAccepted")) {
    return inquiry.isSound && inquiry.own.isOver
      ? "Signed by the player. This browser checked the signature."
      : "The server says that the player signed this.";
  }
  const isHerDeed = by === "PLAYER" && (move || has("PlayerResigned"));
  return signed && isHerDeed && "Not signed by the player, so this is only the server's word.";
}

function link(matchId, version, { linked, onLinked }) {
  const address = new URL(`#/replay/${matchId}/${version}`, location.href).href;
  async function copy() {
    // A browser has no clipboard on plain HTTP, and may refuse it anywhere.
    const isCopied = await navigator.clipboard?.writeText(address).then(
      () => true,
      () => false,
    );
    onLinked({ version, isCopied });
    document.querySelector(".entry input")?.select();
  }
  return {
    button: actionButton("small", copy, "Link to this entry"),
    field:
      linked?.version === version &&
      h(
        "label",
        h("small", { role: "status" }, linked.isCopied ? "The link is copied." : "Copy this link."),
        h("input", { readonly: true, value: address }),
      ),
  };
}

/** `frame` is the match just after the entry, and `match` is its latest version. */
export function entryPanel({ rules }, { match, frame, entry, inquiry, linking }, ...more) {
  const { version, move, text, at } = entry;
  // Signing is told only where nothing else happened.
  const plain = entry.effects.filter(({ isTechnical }) => !isTechnical);
  const effects = (plain.length > 0 ? plain : entry.effects)
    .map((effect) => ({ ...effect, text: effectWords(effect, frame) }))
    .filter(({ text }) => text);
  const effectRow = ({ text, rule }, index) =>
    h(
      "li",
      h("span", text),
      rule && h("span.tag", rule),
      rule !== effects[index - 1]?.rule && rules[rule] && h("small", rules[rule]),
    );
  const flaws = inquiry.flawsAt(version);
  const firstFlawed = inquiry.flaws[0]?.version;
  const { button, field } = link(match.matchId, version, linking);
  const word = whoseWord(entry, match, inquiry);
  return h(
    "section.panel.entry",
    { class: flaws.length > 0 && "flawed" },
    h("div.headline", h("h2", `Entry ${version} of ${match.version}`), button),
    field,
    flaws.length > 0 &&
      h(
        "p.finding.flawed",
        mark("failed"),
        h("span", h("b", flaws.map(flawWords).join(" ")), " Don't believe what it says below."),
      ),
    flaws.length === 0 &&
      firstFlawed &&
      firstFlawed < version &&
      h("p.finding", mark("noted"), `This comes after entry ${firstFlawed}, which is wrong.`),
    h(
      "p",
      h("b", author(entry, frame.seats), move && `: ${withSeatNames(move.label, frame.seats)}`),
      h("br"),
      h("small", moment(at), word && ` · ${word}`),
    ),
    text && h("blockquote", h("bdi", text)),
    h("ol.effects", effects.map(effectRow)),
    more,
  );
}
