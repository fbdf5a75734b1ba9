// A match in play, and its end.

import { client } from "../api/client.js";
import { entriesSoFar, updatesAfter } from "../api/matches.js";
import { badgeOf } from "../art/badges.js";
import { h } from "../dom.js";
import { unlistedMoves } from "../games/moves.js";
import { draftOf } from "../parts/drafts.js";
import { CONFETTI, winnersOf } from "../parts/finale.js";
import { keepingFocus } from "../parts/focus.js";
import { actionButton } from "../parts/forms.js";
import { whySheIsOut } from "../parts/how-it-ended.js";
import { clearNotice, confirmed, narrate, withdrawQuestion } from "../parts/messages.js";
import { Playback } from "../parts/playback.js";
import { badgeAndName } from "../parts/profiles.js";
import { presenceIn } from "../parts/presence.js";
import { turnWords } from "../parts/read-aloud.js";
import { ifSheResigns } from "../parts/resigning.js";
import { clock, seatCards } from "../parts/seats.js";
import { gaveUp, sideOf } from "../parts/sides.js";
import { hush, say, sayTurn } from "../parts/speech.js";
import { howToPlay, publicStory, story, withSeatNames } from "../parts/story.js";
import { tableTalk } from "../parts/talk.js";
import { Mishap } from "../refusals.js";
import { listed, playerName, seatName } from "../words.js";
import { ending } from "./ending.js";

const isHerMove = (entry, { mySeat }) => entry.move !== null && entry.seat === mySeat;

const movesMadeIn = ({ entries, match }) => entries.filter((entry) => isHerMove(entry, match)).length;

function headline({ match, moves }, isActing, child) {
  if (moves.length > 0) return child ? `Your turn, ${playerName(child.player)}!` : "Your turn!";
  const names = match.waitingFor.map((seat) => seatName(match.seats[seat]));
  if (names.length === 1 && (isActing || match.waitingFor[0] === match.mySeat))
    return `${names[0]} is playing`;
  return `Waiting for ${listed(names)}`;
}

/** The table never passes by itself to a child whose seat a bot is minding. */
const waysBack = ({ seats }, { others, passTo }) =>
  others
    .filter(({ seat }) => seats[seat].away && !gaveUp(seats[seat]))
    .map((other) =>
      h(
        "div.row",
        { key: other.slot },
        h("p", `A bot is minding ${playerName(other.player)}'s seat.`),
        h("button.small", { onclick: () => passTo(other) }, badgeAndName(other), " is back"),
      ),
    );

function prompt(drawing, view, playback, sharing, missing) {
  const child = sharing?.child;
  const { matchId, seats, mySeat, voided } = view.match;
  const me = seats[mySeat];
  const quitter = me && sideOf(seats, me).find(gaveUp);
  const { timeout } = view.draft;
  const comeBack = () => client.command("returnToSeat", { matchId });
  return [
    h(
      "div.headline",
      h("h2", child && view.moves.length > 0 && badgeOf(child), headline(view, playback.isActing, child)),
      view.moves.length > 0 && clock(me),
    ),
    timeout &&
      h(
        "p.timeout",
        h("b", timeout.said),
        timeout.words && [" You had written: “", h("bdi", timeout.words), "”"],
      ),
    !me && h("p", "You are watching."),
    missing && h("p.quiet", missing),
    voided && h("p", "A referee has voided this match, so its result won't count."),
    quitter && h("p", whySheIsOut(view.match, gaveUp(me) ? me : quitter)),
    me?.away &&
      !gaveUp(me) && [
        h("p", "A bot is minding your seat."),
        actionButton("gold", comeBack, "I'm back"),
      ],
    sharing && waysBack(view.match, sharing),
    // Each decision gets new buttons, so that a double tap on "Roll" never rolls twice.
    h("div.controls", { key: movesMadeIn(playback) }, drawing.controls(view), unlistedMoves(view)),
  ];
}

/** `sharing` is given if several children play on this device (see pass-and-play.js). */
export async function table(page, { match: { matchId, game }, live, drawing, edition, fields, sharing }) {
  const first = live.view;
  const entries = await entriesSoFar(live);

  const playback = new Playback({
    match: first,
    entries,
    edition,
    drawing,
    redraw,
    signal: page.signal,
  });
  const { draft, saveDraft, dropDraft } = draftOf(first);
  const talk = sharing?.isEveryoneHere ? () => null : tableTalk(drawing, first, redraw, page.signal);
  const presence = sharing?.isEveryoneHere ? null : presenceIn(matchId, redraw, page.signal);
  let playedUpTo = 0; // No move is offered until the last one is on show.
  let sending = null; // Her last move's `answer`, and how many she had made `before` it.
  let end = null;
  let lastHeadline;
  let lastTurn;
  let lastChapter;
  let promised = null; // What the open question says that resigning will do.

  /** What she had typed stays on show, since the form for it may be gone. */
  function noteTimeout({ move, version }) {
    const played = withSeatNames(move.label, playback.latest.seats);
    const words = Object.values(draft.words ?? {}).find((typed) => typed.trim());
    draft.timeout = { version, said: `Time ran out, so a bot played for you: ${played}.`, words };
    narrate(draft.timeout.said);
    say("Time ran out, so a bot played for you."); // The move may be a secret.
  }

  function receive(update) {
    const { entry } = update;
    if (isHerMove(entry, first) && entry.version > playback.latest.version) {
      if (entry.by === "PLAYER") {
        delete draft.words;
        delete draft.timeout;
      } else if (entry.by === "CLOCK") {
        noteTimeout(entry);
        redraw();
      }
    }
    playback.add(update);
  }

  async function resign() {
    promised = ifSheResigns(playback.latest);
    const isSure = await confirmed("Resign this match?", promised, "Yes, resign");
    promised = null;
    if (isSure) await live.resign();
  }

  /**
   * Resolves to true once the move is on show, or to false if the player can't make it just now.
   */
  async function play(move, text) {
    // Her last move can be on show before its answer is in. A tap on the next one waits for that.
    if (playedUpTo === Infinity && movesMadeIn(playback) > sending.before)
      await sending.answer.catch(() => {});
    // A drawing that chains two moves holds the second as it was offered before the first. The
    // client would refuse that one as stale, so it gets the one that is on offer now.
    const offered = move.isOpen
      ? playback.moves.length > 0 && move
      : [...playback.moves, ...playback.optionalMoves].find((one) => one.notation === move.notation);
    if (playback.match.version < playedUpTo || !offered) return false;
    if (playback.latest.version < live.view.version) return false; // She has not seen it all yet.
    sending = { before: movesMadeIn(playback), answer: live.play(offered, { text }) };
    playedUpTo = Infinity;
    clearNotice();
    hush();
    redraw();
    try {
      playedUpTo = (await sending.answer).version;
    } catch (error) {
      playedUpTo = 0;
      if (error.reason !== "LATE_MOVE") throw error;
      throw new Mishap("Time ran out before your move got there, so it didn't count.");
    } finally {
      redraw();
    }
    await playback.reaches(playedUpTo);
    return true;
  }

  function redraw() {
    if (page.signal.aborted) return;
    const { match, table, scene, effects, news } = playback;
    const isSending = playedUpTo === Infinity;
    const moves = isSending || match.version >= playedUpTo ? playback.moves : [];
    const shown = { match, edition, table, scene, effects, news };
    const { optionalMoves } = playback;
    const view = { ...shown, moves, optionalMoves, play, draft, redraw, isLive: true };
    const isOver = match.status !== "PLAYING";
    if (isOver) end ??= ending(page, drawing, match, effects, redraw, sharing);
    const call = isOver ? end.headline() : headline(view, playback.isActing, sharing?.child);
    if (call !== lastHeadline && (isOver || moves.length > 0)) narrate(call);
    lastHeadline = call;
    const isPassing = !playback.isActing && match.version >= playedUpTo && sharing?.onSettled(match);
    const isBetweenTurns = isSending || isPassing || (playback.isActing && moves.length === 0);
    const turn = isOver ? call : !isBetweenTurns && turnWords(drawing, view);
    if (turn && turn !== lastTurn) sayTurn(turn);
    lastTurn = isSending ? null : turn || lastTurn;
    (isOver ? dropDraft : saveDraft)();
    const me = match.seats[match.mySeat];
    const canResign = !isOver && Boolean(me) && !gaveUp(me);
    if (promised && (!canResign || promised !== ifSheResigns(playback.latest))) withdrawQuestion();
    const missing = moves.length === 0 && presence?.whoIsMissing(match);
    const content = h(
      "div.table",
      { class: isOver && "over", "data-version": match.version, "aria-busy": isSending },
      h("h1.unseen", game.name),
      h("div.board", drawing.board(view)),
      h(
        "div.side",
        h(
          "section.panel.prompt",
          { tabindex: -1, "aria-label": "Your moves", class: moves.length > 0 && "mine" },
          isOver ? end.panel() : prompt(drawing, view, playback, sharing, missing),
        ),
        seatCards(drawing, view, presence),
        talk(match),
        // Everyone gathers round for the result.
        isOver && sharing ? publicStory(drawing, match, playback.entries) : story(playback.told),
      ),
      h(
        "div.extras",
        howToPlay(drawing),
        !isOver && h("a.button.small", { href: `#/replay/${matchId}` }, "Look back"),
        !isOver &&
          sharing?.others.map((other) =>
            h("button.small", { onclick: () => sharing.passTo(other) }, "Pass to ", badgeAndName(other)),
          ),
        canResign && actionButton("small", resign, "Resign"),
      ),
    );
    const title = moves.length > 0 ? `Your turn in ${game.name}` : game.name;
    const winners = winnersOf(match);
    const isParty = winners.includes(match.mySeat) || (winners.length > 0 && !match.seats.some(gaveUp));
    const hasConfetti = match.status === "FINISHED" && !match.voided && isParty && end.inquiry.isSound;
    keepingFocus(() => page.show(title, content, hasConfetti && CONFETTI));
    const chapter = isOver || drawing.chapter?.(view);
    if (chapter !== lastChapter) scrollTo(0, 0);
    lastChapter = chapter;
  }

  // Her time may have run out while another child had the device, or she was on another screen.
  const hers = first.status === "PLAYING" && entries.findLast((entry) => isHerMove(entry, first));
  if (hers?.by === "CLOCK" && hers.version !== draft.timeout?.version) noteTimeout(hers);
  redraw();
  if (first.status !== "PLAYING") return;
  const ticking = setInterval(
    () => playback.match.seats.some((seat) => seat.deadline) && redraw(),
    500,
  );
  try {
    for await (const update of updatesAfter(first.version, live, fields)) {
      if (page.signal.aborted) break; // On a shared device, `live` outlasts her turn.
      receive(update);
    }
  } finally {
    clearInterval(ticking);
  }
}
