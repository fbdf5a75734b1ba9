// A match in play, and its end.

import { keepReceipts } from "../api/keepsakes.js";
import { follow, readEntries, readMatch } from "../api/matches.js";
import { ownChecks } from "../api/own-checks.js";
import { command } from "../api/requests.js";
import { matchCommand } from "../api/seating.js";
import { h } from "../dom.js";
import { CONFETTI, checkList, verdict } from "../parts/finale.js";
import { keepingFocus } from "../parts/focus.js";
import { actionButton } from "../parts/forms.js";
import { clearNotice, confirmed, narrate } from "../parts/messages.js";
import { Playback } from "../parts/playback.js";
import { clock, seatCards } from "../parts/seats.js";
import { howToPlay, story } from "../parts/story.js";
import { listed, seatName } from "../words.js";
import { ending } from "./ending.js";

function headline({ match, moves }, isActing) {
  if (moves.length > 0) return "Your turn!";
  const names = match.waitingFor.map((seat) => seatName(match.seats[seat]));
  if (names.length === 1 && (isActing || match.waitingFor[0] === match.mySeat))
    return `${names[0]} is playing`;
  return `Waiting for ${listed(names)}`;
}

function prompt(drawing, view, playback) {
  const { matchId, seats, mySeat } = view.match;
  const me = seats[mySeat];
  const comeBack = () => matchCommand("returnToSeat", "MatchInput", { matchId });
  return [
    h(
      "div.headline",
      h("h2", headline(view, playback.isActing)),
      view.moves.length > 0 && clock(me),
    ),
    !me && h("p", "You are watching."),
    me?.resigned && h("p", "You resigned, and a bot plays on for you."),
    me?.away &&
      !me.resigned && [
        h("p", "A bot is minding your seat."),
        actionButton("gold", comeBack, "I'm back"),
      ],
    drawing.controls(view),
  ];
}

async function resign(matchId) {
  const consequence = "A bot plays on for you, and you finish behind everyone who stays.";
  if (await confirmed("Resign this match?", consequence, "Yes, resign")) {
    await matchCommand("resign", "MatchInput", { matchId });
  }
}

export async function table(page, { match: { matchId, game, version }, drawing, edition, fields }) {
  const matchFields = `${fields.match} ${fields.moves}`;
  const entryFields = `${fields.entry} receipt`;
  const updateFields = `entry { ${entryFields} } match { ${matchFields} }`;
  const [first, entries] = await Promise.all([
    readMatch(matchId, matchFields, { version }),
    readEntries(matchId, entryFields, { version }),
  ]);
  const keep = (kept) => first.mySeat !== null && keepReceipts(matchId, kept);
  const alarms = (await ownChecks(first, entries)).filter(({ ok }) => !ok);
  await keep(entries);

  const playback = new Playback({
    match: first,
    entries,
    edition,
    drawing,
    redraw,
    signal: page.signal,
  });
  const draft = {};
  let playedUpTo = 0; // No move is offered until the last one is on show.
  let end = null;
  let lastHeadline;

  function receive(update) {
    keep([update.entry]);
    playback.add(update);
  }

  async function play(move, text) {
    if (playback.match.version < playedUpTo) return;
    const input = { matchId, move: move.notation, text, seenVersion: playback.match.version };
    playedUpTo = Infinity;
    clearNotice();
    redraw();
    try {
      const update = await command("play", "PlayInput", input, updateFields);
      playedUpTo = update.entry.version;
      receive(update);
    } catch (error) {
      playedUpTo = 0;
      throw error;
    } finally {
      redraw();
    }
  }

  function redraw() {
    if (page.signal.aborted) return;
    const { match, table, scene, news } = playback;
    const isSending = playedUpTo === Infinity;
    const moves = isSending || match.version >= playedUpTo ? playback.moves : [];
    const view = { match, edition, table, scene, news, moves, play, draft, redraw, isLive: true };
    const isOver = match.status !== "PLAYING";
    const call = isOver ? verdict(match) : headline(view, playback.isActing);
    if (call !== lastHeadline && (isOver || moves.length > 0)) narrate(call);
    lastHeadline = call;
    if (isOver) end ??= ending(page, drawing, match, redraw);
    const canResign = !isOver && match.seats[match.mySeat]?.resigned === false;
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
          isOver
            ? end()
            : [prompt(drawing, view, playback), alarms.length > 0 && checkList(alarms)],
        ),
        seatCards(drawing, view),
        story(entries),
      ),
      h(
        "div.extras",
        howToPlay(drawing),
        !isOver && h("a.button.small", { href: `#/replay/${matchId}` }, "Look back"),
        canResign && actionButton("small", () => resign(matchId), "Resign"),
      ),
    );
    const title = moves.length > 0 ? `Your turn in ${game.name}` : game.name;
    const isWon = match.status === "FINISHED" && !match.voided;
    keepingFocus(() => page.show(title, content, isWon && CONFETTI));
  }

  redraw();
  if (first.status !== "PLAYING") return;
  const ticking = setInterval(
    () => playback.match.seats.some((seat) => seat.deadline) && redraw(),
    500,
  );
  try {
    await follow(first, updateFields, receive, page.signal);
  } finally {
    clearInterval(ticking);
  }
}
