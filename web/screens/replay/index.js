// A match at any of its entries, headed by the verdict on it.

import { openMatch } from "../../api/matches.js";
import { h } from "../../dom.js";
import { chairs } from "../../parts/chairs.js";
import { askWhoHoldsIt } from "../../parts/curtain.js";
import { actionButton, select } from "../../parts/forms.js";
import { howItEnded } from "../../parts/how-it-ended.js";
import { keepFresh } from "../../parts/freshness.js";
import { seatCards } from "../../parts/seats.js";
import { banner, flawedEntry } from "../../proof/banner.js";
import { CaseFile } from "./case-file.js";
import { chart } from "./chart.js";
import { showComplaint } from "./complaint.js";
import { damaged, isDamage, isDamaged } from "./damaged.js";
import { entryPanel } from "./entry.js";
import { eyesOnOffer, isOver, mayLook } from "./eyes.js";
import { reelOf, scoreHistory, unlessForged } from "./reel.js";
import { scrubber } from "./scrubber.js";

const UNDRAWN = "The table can't be drawn at this entry, since what is stored makes no sense.";

/** What must not stay on show once it has changed. An erased player's words go with her name. */
const gist = ({ status, seats }) => JSON.stringify([status, seats.map(({ player }) => player?.name)]);

export async function replay(page, id = "", start = "") {
  const watching = new AbortController();
  const signal = AbortSignal.any([page.signal, watching.signal]);
  const show = (...content) => signal.aborted || page.show(...content);
  // Damage may come to light at any entry that the player asks for, long after the screen has
  // opened.
  const failure = new Promise((_, fail) => watch({ show, signal, fail }, id, start).catch(fail));
  const error = await failure.catch((error) => error);
  watching.abort();
  if (!(await isDamaged(id, error))) throw error;
  await damaged(page, id);
}

async function watch(page, id, start) {
  let { match, drawing, edition, fields } = await openMatch(id);
  const { matchId } = match;
  if (!isOver(match)) await askWhoHoldsIt(page, { match, drawing });
  const file = new CaseFile(matchId, { redraw, refresh, goTo });
  const { inquiry } = file;
  let [reel] = await Promise.all([reelOf(drawing, match, fields, {}), file.open()]);
  let wanted = match.version;
  let shown = null;
  let isFetching = false;
  let eyes = 0;
  let linked = null;
  let history = [];
  let addressing;

  const orFail = (error) => (isDamage(error) ? page.fail(error) : Promise.reject(error));

  /** Shows a version. It sends one request at a time, for wherever the scrubber has got to. */
  async function goTo(version) {
    wanted = Math.max(1, Math.min(match.version, version));
    if (isFetching) return redraw();
    isFetching = true;
    try {
      while (shown?.frame.version !== wanted || shown.reel !== reel) {
        shown = { reel, frame: await reel.frame(wanted) };
        redraw();
      }
    } catch (error) {
      await orFail(error);
    } finally {
      isFetching = false;
    }
    clearTimeout(addressing); // Safari refuses an address that changes too often.
    addressing = setTimeout(showAddress, 300);
  }

  /** Puts the version in the address, unless a link has just changed that to leave this screen. */
  function showAddress() {
    const replay = `#/replay/${matchId}`;
    if (page.signal.aborted || !location.hash.startsWith(replay)) return;
    window.history.replaceState(null, "", `${replay}/${wanted}`);
  }

  async function refresh() {
    if (gist(await file.update()) === gist(match)) redraw();
    else await catchUp();
  }

  /** Loads newer entries, in the viewer's own view, since a referee's look at secrets is logged. */
  async function catchUp() {
    const opened = await openMatch(matchId);
    reel = await reelOf(opened.drawing, opened.match, opened.fields, {});
    const wasAtTheEnd = wanted === match.version;
    ({ match, drawing, edition, fields } = opened);
    [eyes, shown] = [0, null];
    await examine(wasAtTheEnd ? match.version : wanted);
  }

  async function examine(version) {
    const checking = inquiry.run({ ...match, damaged: file.present.damaged });
    await goTo(version);
    // Only the chart needs the scores, and the checks tell of any damage.
    const scores = scoreHistory(match, page.signal);
    history = await scores.catch((error) => (isDamage(error) ? [] : Promise.reject(error)));
    redraw();
    await checking;
  }

  async function changeEyes({ target }) {
    const index = Number(target.value);
    const isSecret = index > 0 && !isOver(match);
    if (isSecret && eyes === 0 && !(await mayLook())) {
      target.value = eyes;
      return;
    }
    eyes = index;
    const { viewer } = eyesOnOffer(match, file.powers)[index];
    const fetched = await reelOf(drawing, match, fields, viewer);
    if (eyes === index) reel = fetched;
    await goTo(wanted);
    if (isSecret) await refresh();
  }

  function onLinked(link) {
    linked = link;
    redraw();
  }

  function ending(latest) {
    if (!inquiry.isSound || !isOver(latest) || latest.voided) return null;
    const words = howItEnded(latest, reel.effectsUpTo(latest.version));
    return words && h("p", words);
  }

  function nextSteps() {
    const flawed = flawedEntry(inquiry) ?? wanted;
    async function see() {
      await goTo(flawed);
      document.querySelector(".entry").scrollIntoView({ block: "center" });
    }
    const dispute = () => goTo(flawed).then(showComplaint);
    const isFlawed = inquiry.standing === "FLAWED";
    const isShown = flawed === flawedEntry(inquiry) && flawed <= match.version;
    const steps = [
      isShown && actionButton("small", see, `See entry ${flawed}`),
      isFlawed && file.mayDispute && actionButton("small gold", dispute, "Tell a referee"),
      file.present.version > match.version && !file.present.damaged && actionButton("small", catchUp, "Show the newer entries"),
    ];
    return steps.some(Boolean) && h("div.row", steps);
  }

  function redraw() {
    if (!shown) return;
    const { frame } = shown;
    const { voided, damaged, signed } = file.present;
    const latest = { ...match, voided, damaged, signed };
    const effects = shown.reel.effectsUpTo(frame.version);
    const still = { scene: {}, moves: [], draft: {} };
    const view = { match: frame, edition, table: frame.table, effects, ...still };
    const entry = shown.reel.entries[frame.version - 1];
    const choices = eyesOnOffer(match, file.powers).map(({ label }, index) => [index, label]);
    const flawed = inquiry.flaws.map(({ version }) => version);
    // An entry that is lost can't be shown, so the last one that can stands for it in a dispute.
    const isLost = flawedEntry(inquiry) > match.version;
    const step = (by) => goTo(wanted + by);
    page.show(
      `Replay of ${match.game.name}`,
      h(
        "div.title",
        h("h1", `Replay of ${match.game.name}`),
        !damaged && h("a.button.small", { href: `#/match/${matchId}` }, "Back to the table"),
      ),
      banner(inquiry, latest, ending(latest), nextSteps()),
      h(
        "div.replay",
        h(
          "div.column",
          scrubber({ version: wanted, last: match.version, flawed }, { goTo, step }),
          h(
            "div.board",
            frame.table
              ? unlessForged(() => drawing.board(view), h("p.panel", UNDRAWN))
              : h("div.panel", h("h2", "Before the start"), chairs(drawing, frame)),
          ),
          frame.table && unlessForged(() => seatCards(drawing, view)),
          chart(drawing, match.seats, history, frame.version, goTo),
        ),
        h(
          "div.column",
          entryPanel(
            drawing,
            { match: latest, frame, entry, inquiry, linking: { linked, onLinked } },
            choices.length > 1 && select("Through whose eyes?", { onchange: changeEyes }, choices, eyes),
          ),
          file.panels(isLost && frame.version === match.version ? flawedEntry(inquiry) : frame.version),
        ),
      ),
    );
  }

  keepFresh(() => refresh().catch(orFail), page.signal);
  await examine(parseInt(start, 10) || match.version);
}
