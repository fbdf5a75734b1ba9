// A match at any of its entries.

import { keepReceipts } from "../../api/keepsakes.js";
import { openMatch, readMatch } from "../../api/matches.js";
import { ownChecks } from "../../api/own-checks.js";
import { isReferee } from "../../api/session.js";
import { h } from "../../dom.js";
import { chairs } from "../../parts/chairs.js";
import { verdict } from "../../parts/finale.js";
import { select } from "../../parts/forms.js";
import { confirmed } from "../../parts/messages.js";
import { seatCards } from "../../parts/seats.js";
import { seatName } from "../../words.js";
import { chart } from "./chart.js";
import { damaged } from "./damaged.js";
import { DISPUTES, disputeForm, disputesPanel } from "./disputes.js";
import { entryPanel } from "./entry.js";
import { AUDIT, LOOKS, proofPanel } from "./proof.js";
import { reelOf, scoreHistory } from "./reel.js";
import { scrubber } from "./scrubber.js";

const isOver = ({ status }) => status === "FINISHED" || status === "ABANDONED";

function eyesOnOffer(match) {
  const own = { label: match.mySeat === null ? "A spectator's" : "My own", viewer: {} };
  if (!isOver(match) && !(isReferee() && match.mySeat === null)) return [own];
  const others = match.seats.filter(({ index }) => index !== match.mySeat);
  return [
    own,
    ...others.map((seat) => ({ label: `${seatName(seat)}'s`, viewer: { asSeat: seat.index } })),
    { label: "Everyone's: all the secrets", viewer: { wholeTruth: true } },
  ];
}

const mayLook = () =>
  confirmed(
    "Look at secrets?",
    "This match isn't over. Its players and its record will show that you looked.",
    "Yes, look",
  );

export async function replay(page, id = "", start = "") {
  try {
    await watch(page, id, start);
  } catch (error) {
    if (error.code !== "INTERNAL" && error.code !== "HISTORY_CHANGED") throw error;
    await damaged(page, id);
  }
}

async function watch(page, id, start) {
  const { match, drawing, edition, fields } = await openMatch(id);
  const { matchId, version: last } = match;
  const within = (version) => Math.max(1, Math.min(last, version));
  const choices = eyesOnOffer(match);
  const readAnnexes = () => readMatch(matchId, `${DISPUTES} ${LOOKS}`);

  let [reel, annexes] = await Promise.all([reelOf(match, fields, {}), readAnnexes()]);
  const checks = await ownChecks(match, reel.entries);
  if (match.mySeat !== null) await keepReceipts(matchId, reel.entries);
  let wanted = within(parseInt(start, 10) || last);
  let shown = null;
  let isFetching = false;
  let chosen = 0;
  let audit = null;
  let history = [];
  let addressing;

  /** One request at a time, for wherever the scrubber has got to. */
  async function goTo(version) {
    wanted = within(version);
    if (isFetching) return;
    isFetching = true;
    try {
      while (shown?.frame.version !== wanted || shown.reel !== reel) {
        shown = { reel, frame: await reel.frame(wanted) };
        draw();
      }
    } finally {
      isFetching = false;
    }
    clearTimeout(addressing); // Safari refuses an address that changes too often.
    addressing = setTimeout(showAddress, 300);
  }

  /** A click on a link changes the address a moment before it ends this screen. */
  function showAddress() {
    const replay = `#/replay/${matchId}`;
    if (page.signal.aborted || !location.hash.startsWith(replay)) return;
    window.history.replaceState(null, "", `${replay}/${wanted}`);
  }

  async function refresh() {
    annexes = await readAnnexes();
    draw();
  }

  async function changeEyes({ target }) {
    const index = Number(target.value);
    const isSecret = index > 0 && !isOver(match);
    if (isSecret && chosen === 0 && !(await mayLook())) {
      target.value = chosen;
      return;
    }
    chosen = index;
    const fetched = await reelOf(match, fields, choices[index].viewer);
    if (chosen === index) reel = fetched;
    await goTo(wanted);
    if (isSecret) await refresh();
  }

  function draw() {
    const { frame } = shown;
    const view = { match: frame, edition, table: frame.table, scene: {}, moves: [], draft: {} };
    const canDispute = match.mySeat !== null && match.status !== "WAITING";
    const { voided } = annexes;
    const outcome = voided || isOver(match) ? verdict({ ...match, voided }) : "Not over yet";
    page.show(
      `Replay of ${match.game.name}`,
      h(
        "div.title",
        h("h1", `Replay of ${match.game.name}`),
        h("span.tag.turn", outcome),
        h("a.button.small", { href: `#/match/${matchId}` }, "Back to the table"),
      ),
      h(
        "div.replay",
        h(
          "div.column",
          scrubber(wanted, last, goTo),
          h(
            "div.board",
            frame.table
              ? drawing.board(view)
              : h("div.panel", h("h2", "Before the start"), chairs(drawing, frame)),
          ),
          frame.table && seatCards(drawing, view),
          chart(drawing, match.seats, history, frame.version, goTo),
        ),
        h(
          "div.column",
          entryPanel(
            drawing,
            frame,
            shown.reel.entries[frame.version - 1],
            last,
            select(
              "Through whose eyes?",
              { onchange: changeEyes, disabled: choices.length === 1 },
              choices.map(({ label }, index) => [index, label]),
            ),
            canDispute && disputeForm(matchId, frame.version, refresh),
          ),
          disputesPanel(matchId, annexes.disputes, goTo, refresh),
          proofPanel(match, { audit, checks, refereeLooks: annexes.refereeLooks }),
        ),
      ),
    );
  }

  async function runAudit() {
    audit = await readMatch(matchId, AUDIT).then(
      (read) => read.audit,
      (error) => error,
    );
    draw();
  }

  async function plot() {
    history = await scoreHistory(match, page.signal);
    draw();
  }

  await goTo(wanted);
  await Promise.all([runAudit(), plot()]);
}
