// A match before its start.

import { client } from "../api/client.js";
import { block, noteRemoved, people } from "../api/people.js";
import { otherProfiles } from "../api/profiles.js";
import { freeSeats, joinMatch, rematch, seatProfile } from "../api/seating.js";
import { session } from "../api/session.js";
import { h } from "../dom.js";
import { botLevel, levelChoice } from "../parts/bot-level.js";
import { isInvitedTo } from "../parts/calls.js";
import { chairs, chosenSeat, seatChoice } from "../parts/chairs.js";
import { banner } from "../parts/covers.js";
import { actionButton, form } from "../parts/forms.js";
import { linkField, linkTo } from "../parts/link-field.js";
import { announce, confirmed, notify } from "../parts/messages.js";
import { hushEndOf } from "../parts/news.js";
import { openingWords } from "../parts/opening.js";
import { isSureToBlock, peopleList } from "../parts/people.js";
import { badgeAndName } from "../parts/profiles.js";
import { presenceIn } from "../parts/presence.js";
import { characterChoice, freeCharacters } from "../parts/seats.js";
import { isPerson } from "../parts/sides.js";
import { isWorthTelling, withSeatNames } from "../parts/story.js";
import { terms } from "../parts/terms.js";
import { explained } from "../refusals.js";
import { counted, listed, playerName } from "../words.js";

const MOST_OFFERED = 8;
const SEATING_EFFECTS = ["SeatTaken", "SeatReserved", "SeatOffered"];
const BACK = h("a.button.gold", { href: "#/" }, "Back to the games");

/**
 * What the log says of the player: `{ seat, isKept, isRemoved }`, where `seat` may be only kept for
 * her.
 */
function herPart(entries) {
  let part = { seat: null };
  for (const { __typename: kind, seat, playerId, byHost } of entries.flatMap((e) => e.effects)) {
    if (SEATING_EFFECTS.includes(kind) && playerId === session()?.player.id)
      part = { seat, isKept: kind !== "SeatTaken", isInvited: kind === "SeatOffered" };
    else if (["SeatFreed", "SeatDeclined"].includes(kind) && seat === part.seat)
      part = { seat: null, isRemoved: byHost && !part.isInvited };
    else if (kind === "SeatsRemoved") part = { seat: null };
  }
  return part;
}

/** Whether the player can act as host, which ends once a signed match's seats are frozen. */
const isHosting = ({ mySeat, hostSeat, status, seats }) =>
  mySeat === hostSeat &&
  status === "WAITING" &&
  !seats.some(({ openingStep }) => openingStep === "REVEAL");

function seatControls(match, seat) {
  const { matchId, hostSeat, mySeat, firstSeat } = match;
  const button = (label, name, input) =>
    actionButton("small", () => client.command(name, { matchId, ...input }), label);
  const { index } = seat;
  const addBot = () => client.command("addBot", { matchId, seat: chosenSeat(match, index), level: botLevel() });
  async function remove() {
    await client.command("removePlayer", { matchId, seat: index });
    if (isPerson(seat)) noteRemoved(seat.player);
  }
  return [
    index === hostSeat && seat.player && !match.arranged && h("span.tag", "Host"),
    index === firstSeat && h("span.tag.turn", "Goes first"),
    isHosting(match) &&
      !match.arranged && [
        freeSeats(match).includes(seat) && actionButton("small", addBot, "Add a bot"),
        seat.player && index !== firstSeat && button("Go first", "nameFirstSeat", { seat: index }),
        index === firstSeat && button("Let luck choose", "clearFirstSeat"),
        (seat.player || seat.reserved) &&
          index !== mySeat &&
          actionButton("small", remove, seat.invitee ? "Take it back" : "Remove"),
      ],
  ];
}

function inviting(match, met) {
  const { matchId, inviteCode, seats } = match;
  const isHere = ({ id }) => seats.some((seat) => (seat.player ?? seat.invitee)?.id === id);
  const others = met.filter((player) => !isHere(player)).slice(0, MOST_OFFERED);
  const invite = ({ id }) =>
    actionButton(
      "small",
      () => client.command("invitePlayer", { matchId, playerId: id }),
      "Invite",
    );
  return h(
    "div.invite",
    linkField(
      "Invite link",
      linkTo(`#/join/${inviteCode}`),
      "The link is copied. Send it to your friends!",
    ),
    h("p", "Or read out the code: ", h("b.code", inviteCode)),
    isHosting(match) &&
      others.length > 0 && [
        h("p", "Or ask someone you've played with:"),
        peopleList(others, invite),
      ],
  );
}

function whyItNeverBegan({ status, seats, mySeat }) {
  const absent = seats.filter((seat) => seat.missedOpening || seat.forfeited);
  if (absent.length === 0) return "This match was called off before it began.";
  const names = absent.map(({ index, player }) => (index === mySeat ? "You" : playerName(player)));
  const outcome = status === "FINISHED" ? "whoever came wins" : "this match was called off";
  return `${listed(names)} didn't come in time, so ${outcome}.`;
}

const mayStartEarly = ({ game, seats }) =>
  seats.some(({ player }) => !player) && seats.filter(({ player }) => player).length >= game.minSeats;

function headline(match, { isKept, isRemoved }) {
  const host = match.seats[match.hostSeat].player;
  const missing = match.seats.filter(({ player }) => !player).length;
  if (match.status !== "WAITING") return whyItNeverBegan(match);
  if (isRemoved) return explained({ reason: "REMOVED_BY_HOST" });
  if (isKept)
    return `${playerName(host)} ${isInvitedTo(match) ? "invites you" : "wants a rematch"}!`;
  if (match.mySeat === null && freeSeats(match).length === 0)
    return explained({ code: "MATCH_FULL" });
  return missing ? `Waiting for ${counted(missing, "more player")}.` : openingWords(match);
}

export async function waitingRoom(page, { live, drawing, edition }) {
  const matchId = live.id;
  const entries = [];
  const presence = presenceIn(matchId, draw, page.signal);
  let met = [];

  async function depart(leave) {
    live.close(); // Once she has left, a private match would refuse her subscription.
    hushEndOf(matchId);
    try {
      await leave();
    } catch (error) {
      page.reopen();
      throw error;
    }
    page.go("#/");
  }

  const departBy = (name) => depart(() => client.command(name, { matchId }));

  async function cancel() {
    if (await confirmed("Cancel this match?", "Everyone loses their seat.", "Yes, cancel it"))
      await departBy("cancelMatch");
  }

  async function leave() {
    const { arranged, seats } = live.view;
    const consequence = arranged
      ? "The match is called off for everyone."
      : seats.every(({ player }) => player) && "Everyone is here, and they can't start without you.";
    if (!consequence || (await confirmed("Leave this table?", consequence, "Yes, leave")))
      await departBy("leaveMatch");
  }

  async function join({ character, seat }) {
    const match = live.view;
    live.close(); // Taking the seat follows the match afresh, and gets the seat ready.
    try {
      if (herPart(entries).isKept && !isInvitedTo(match)) await rematch(match.rematchOf);
      else await joinMatch({ matchId, character, seat: chosenSeat(match, seat) });
    } finally {
      page.reopen();
    }
  }

  /** Blocks the host, which also declines the host's invitations. */
  async function blockHost(host) {
    if (await isSureToBlock(host)) await depart(() => block(host));
  }

  function joining(match, { isKept }) {
    const host = match.seats[match.hostSeat].player;
    const isRematch = isKept && !isInvitedTo(match);
    return form(
      { class: "stack" },
      join,
      chairs(drawing, match, (seat) => [
        seatControls(match, seat),
        !isKept && seatChoice(match, seat),
      ]),
      !isRematch && characterChoice(drawing, freeCharacters(match)),
      h("button.gold.huge", "Take a seat"),
      isKept &&
        h(
          "div.row",
          actionButton("small", () => departBy("declineSeat"), "No thanks"),
          actionButton("small", () => blockHost(host), `Block ${playerName(host)}`),
        ),
    );
  }

  /** Seats for the other children of this device. */
  function sharing(match) {
    const isSeated = ({ id }) => match.seats.some(({ player }) => player?.id === id);
    const unseated = otherProfiles().filter(({ player }) => !isSeated(player));
    const seat = (profile) =>
      actionButton("small", () => seatProfile(live, profile.slot).then(page.reopen), "Seat ", badgeAndName(profile));
    return unseated.length > 0 && h("div.row", unseated.map(seat));
  }

  const seated = (match) => [
    chairs(drawing, match, (seat) => [presence.mark(match, seat), seatControls(match, seat)]),
    freeSeats(match).length > 0 && sharing(match),
    freeSeats(match).length > 0 && inviting(match, met),
    isHosting(match) && freeSeats(match).length > 0 && levelChoice(),
    isHosting(match) &&
      mayStartEarly(match) &&
      actionButton("gold", () => live.startEarly(), "Start with whoever is here"),
    h(
      "div.row",
      actionButton("small", leave, "Leave"),
      isHosting(match) && !match.arranged && actionButton("small", cancel, "Cancel the match"),
    ),
  ];

  const setAgain = async () => page.go(`#/match/${await rematch(matchId)}`);

  function draw() {
    const match = live.view;
    if (entries.length < match.version || match.table) return;
    const part = herPart(entries);
    const isWaiting = match.status === "WAITING";
    const mayJoin = isWaiting && !part.isRemoved && (part.isKept || freeSeats(match).length > 0);
    const audience = match.visibility === "PUBLIC" ? "Open to anyone" : "Only by invitation";
    page.show(
      match.game.name,
      h(
        "section.panel.narrow",
        banner(match.game, match.game.name, h("p.task", { role: "status" }, headline(match, part))),
        isWaiting && !part.isRemoved && terms(match, audience, edition.name),
        match.mySeat !== null &&
          match.seats.some((seat) => seat.missedOpening) &&
          actionButton("gold", setAgain, "Set the table again"),
        isWaiting && match.mySeat !== null ? seated(match) : mayJoin ? joining(match, part) : BACK,
      ),
    );
  }

  function tell({ effects }) {
    const isDeclined = effects.some(({ __typename }) => __typename === "SeatDeclined");
    if (isDeclined && live.view.mySeat !== null) notify("Your friend can't play this time.");
    for (const { text } of effects.filter(isWorthTelling))
      announce(withSeatNames(text, live.view.seats));
  }

  async function findPeople() {
    if (isHosting(live.view)) ({ met } = await people());
    draw();
  }

  async function follow() {
    const { version } = live.view;
    for await (const entry of live.entries()) {
      if (live.view.table) return page.reopen();
      entries.push(entry);
      if (entry.version > version) tell(entry);
      draw();
    }
  }

  await Promise.all([follow(), findPeople()]);
}
