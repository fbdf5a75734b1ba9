// A match before its start.

import { keepReceipts } from "../api/keepsakes.js";
import { RECEIPT, SEATING, follow } from "../api/matches.js";
import { addBots, addEntropyIfDue, freeSeats, joinMatch, matchCommand } from "../api/seating.js";
import { h } from "../dom.js";
import { chairs } from "../parts/chairs.js";
import { banner } from "../parts/covers.js";
import { actionButton, form } from "../parts/forms.js";
import { confirmed, narrate, notify } from "../parts/messages.js";
import { characterChoice, freeCharacters } from "../parts/seats.js";
import { counted, duration } from "../words.js";

function invite(code) {
  const link = new URL(`#/join/${code}`, location.href).href;
  const copy = async () => {
    document.getElementById("invite-link").select();
    // Without HTTPS there is no clipboard, and the link is left selected.
    const isCopied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    notify(
      isCopied
        ? "The link is copied. Send it to your friends!"
        : "The link is selected, ready to copy.",
    );
  };
  return h(
    "div.invite",
    h(
      "div.row",
      h("label", "Invite link", h("input", { id: "invite-link", readonly: true, value: link })),
      actionButton("gold", copy, "Copy"),
    ),
    h("p", "Or read out the code: ", h("b.code", code)),
  );
}

function seatControls(match, seat) {
  const { matchId, hostSeat, mySeat, firstSeat } = match;
  const onSeat = (name) => () => matchCommand(name, "SeatInput", { matchId, seat: seat.index });
  const isHosting = mySeat === hostSeat && match.status === "WAITING";
  return [
    seat.index === hostSeat && seat.player && h("span.tag", "Host"),
    seat.index === firstSeat && h("span.tag.turn", "Goes first"),
    isHosting && [
      freeSeats(match).includes(seat) &&
        actionButton("small", () => addBots(match, 1), "Add a bot"),
      seat.player &&
        seat.index !== firstSeat &&
        actionButton("small", onSeat("nameFirstSeat"), "Go first"),
      (seat.player || seat.reserved) &&
        seat.index !== mySeat &&
        actionButton("small", onSeat("removePlayer"), "Remove"),
    ],
  ];
}

const joining = (drawing, match) =>
  form(
    { class: "stack" },
    ({ character }) => joinMatch(match, { matchId: match.matchId, character }),
    freeSeats(match).length > 0 && characterChoice(drawing, freeCharacters(match)),
    h("button.gold.huge", "Take a seat"),
  );

export async function waitingRoom(page, { match, drawing, edition }) {
  const { matchId } = match;
  const present = new AbortController();
  page.signal.addEventListener("abort", () => present.abort());

  async function depart(name) {
    present.abort(); // Once she has left, a private match would refuse her subscription.
    try {
      await matchCommand(name, "MatchInput", { matchId });
    } catch (error) {
      page.reopen();
      throw error;
    }
    page.go("#/");
  }

  async function cancel() {
    if (await confirmed("Cancel this match?", "Everyone loses their seat.", "Yes, cancel it"))
      await depart("cancelMatch");
  }

  function draw() {
    const missing = match.seats.filter(({ player }) => !player).length;
    const waiting = missing ? `Waiting for ${counted(missing, "more player")}.` : "Shuffling…";
    const clock = match.clockSeconds ? `${duration(match.clockSeconds)} for each move` : "no clock";
    page.show(
      match.game.name,
      h(
        "section.panel.narrow",
        banner(
          match.game,
          match.game.name,
          h(
            "p.task",
            match.status === "WAITING" ? waiting : "This match was called off before it began.",
          ),
          h("small", `${edition.name} · ${match.visibility.toLowerCase()} · ${clock}`),
        ),
        chairs(drawing, match, (seat) => seatControls(match, seat)),
        match.status !== "WAITING"
          ? h("a.button.gold", { href: "#/" }, "Back to the games")
          : match.mySeat === null
            ? joining(drawing, match)
            : [
                invite(match.inviteCode),
                h(
                  "div.row",
                  actionButton("small", () => depart("leaveMatch"), "Leave"),
                  match.mySeat === match.hostSeat &&
                    actionButton("small", cancel, "Cancel the match"),
                ),
              ],
      ),
    );
  }

  function onUpdate({ entry, match: latest }) {
    const wasSeated = match.mySeat !== null;
    match = latest;
    if (match.mySeat !== null) keepReceipts(matchId, [entry]);
    else if (wasSeated) notify("You no longer have a seat at this table.");
    for (const { text } of entry.effects) narrate(text);
    if (match.scores.length > 0) page.reopen();
    else draw();
  }

  draw();
  if (match.status !== "WAITING") return;
  const selection = `entry { ${RECEIPT} effects { text } } match { ${SEATING} }`;
  await Promise.all([
    follow(match, selection, onUpdate, present.signal),
    addEntropyIfDue(match).catch((error) => {
      if (error.code !== "WRONG_STATUS") throw error; // Another tab was first.
    }),
  ]);
}
