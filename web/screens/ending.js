// The end of a match: the standings, the browser's checks, and a rematch.

import { hasKeptCode, switchTo } from "../api/account.js";
import { client, clientOf } from "../api/client.js";
import { asAnothers, rematch } from "../api/seating.js";
import { isGuest, session } from "../api/session.js";
import { activeSlot } from "../api/slots.js";
import { h } from "../dom.js";
import { calls } from "../parts/calls.js";
import { podium, winnersOf } from "../parts/finale.js";
import { actionButton } from "../parts/forms.js";
import { keepFresh } from "../parts/freshness.js";
import { howItEnded } from "../parts/how-it-ended.js";
import { hushEndOf } from "../parts/news.js";
import { badgeAndName } from "../parts/profiles.js";
import { gaveUp } from "../parts/sides.js";
import { finding, flawedEntry, headline } from "../proof/banner.js";
import { Inquiry } from "../proof/inquiry.js";

const RESULTS = `query($id: ID!) {
  results(playerId: $id, first: 20) { nodes { matchId rated pointsBefore pointsAfter } } }`;
const TOO_EARLY = "It ended before everyone had moved twice, so this win doesn't count for the leaderboard.";

/** Its `panel()` and `headline()` tell as much as is known by then: no result before it is checked. */
export function ending(page, drawing, match, effects, redraw, sharing) {
  const { matchId } = match;
  const mayRematch = match.mySeat !== null;
  const hasResult = match.status === "FINISHED" && !match.voided;
  const isByTheRules = hasResult && !match.seats.some(gaveUp);
  const inquiry = new Inquiry(redraw);
  // "You win!" would not say who, on a screen that several children watch.
  const told = sharing ? { ...match, mySeat: null } : match;
  const verdict = () => headline(inquiry, told);

  // A friend's rematch, which keeps a seat for her.
  const offered = () => calls().find((next) => next.rematchOf === matchId && next.mySeat === null);
  const decline = () => client.declineSeat(offered().matchId);
  const playAgain = async () => page.go(`#/match/${await rematch(matchId, sharing?.others.map(({ slot }) => slot))}`);

  const alone = match.mySeat === null ? [] : [{ slot: activeSlot(), seat: match.mySeat, player: session()?.player }];
  const here = sharing ? [sharing.child, ...sharing.others] : alone;

  // Safari clears a site after seven idle days, and then only her code gets a guest back in.
  const atRisk = new Set();
  async function offerCode(child) {
    if (!isGuest(child.slot) || (await hasKeptCode(clientOf(child.slot)))) return;
    atRisk.add(child);
    redraw();
  }

  function codeButton(child) {
    function onclick() {
      switchTo(child.slot);
      page.go("#/account");
    }
    return h("button.small", { key: child.slot, onclick }, "Code for ", badgeAndName(child));
  }

  const codeOffer = () =>
    sharing
      ? [
          h("p", "This browser may forget you. Write down each child's code to keep her matches."),
          h("div.row", here.filter((child) => atRisk.has(child)).map(codeButton)),
        ]
      : h(
          "p",
          "This browser may forget you. ",
          h("a", { href: "#/account" }, "Write down your code"),
          " to keep your matches.",
        );

  const winner = hasResult && here.find(({ seat }) => winnersOf(match).includes(seat));

  let rated;
  async function readRating() {
    if (rated) return;
    const { results } = await clientOf(winner.slot).request(RESULTS, { id: winner.player.id }).catch(asAnothers);
    rated = results.nodes.find((result) => result.matchId === matchId);
    if (rated) redraw();
  }

  if (winner && match.rated && !isByTheRules) keepFresh(readRating, page.signal)();
  here.forEach(offerCode);
  hushEndOf(matchId);
  inquiry.run(match);
  addEventListener("calls", redraw, { signal: page.signal });

  const result = () => [
    isByTheRules && drawing.whyItEnded && h("p.how-it-ended", drawing.whyItEnded(effects)),
    h("p.how-it-ended", howItEnded(told, effects)),
    hasResult && winnersOf(match).length > 0 && podium(drawing, match),
    isByTheRules && match.seats.length > 2 && drawing.placesNote && h("small", drawing.placesNote),
    hasResult && !match.rated && h("small", "This match doesn't count for the leaderboard."),
    rated?.rated && rated.pointsBefore === rated.pointsAfter && h("small", TOO_EARLY),
  ];

  function replayLink() {
    const flawed = flawedEntry(inquiry);
    return flawed
      ? h("a.button.gold", { href: `#/replay/${matchId}/${flawed}` }, `See entry ${flawed}`)
      : h("a.button", { href: `#/replay/${matchId}` }, "Watch the replay");
  }

  const panel = () => [
    h("h2.verdict", { class: inquiry.standing.toLowerCase() }, verdict()),
    inquiry.isSound && result(),
    finding(inquiry, match),
    h("p.task", { role: "status" }, offered() && "A friend wants to play again!"),
    h(
      "div.row",
      mayRematch && actionButton(inquiry.standing !== "FLAWED" && "gold", playAgain, "Rematch"),
      offered() && actionButton("", decline, "No thanks"),
      replayLink(),
    ),
    atRisk.size > 0 && codeOffer(),
  ];
  return { panel, inquiry, headline: verdict };
}
