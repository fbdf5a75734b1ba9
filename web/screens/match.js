// A match, as its waiting room or its table, under anything that is amiss with it on this device.

import { importCodes } from "../api/account.js";
import { readCaseFile } from "../api/case-files.js";
import { Alarm, client } from "../api/client.js";
import { openLive, openMatch } from "../api/matches.js";
import { h } from "../dom.js";
import { codeField } from "../parts/code-field.js";
import { actionButton, form } from "../parts/forms.js";
import { reopenIfChanged } from "../parts/match-changes.js";
import { gaveUp } from "../parts/sides.js";
import { freshAudit } from "../proof/inquiry.js";
import { Mishap, explained } from "../refusals.js";
import { openForChildren, passAndPlay } from "./pass-and-play.js";
import { table } from "./table.js";
import { waitingRoom } from "./waiting-room.js";

function mustSign({ view, isOver }) {
  const seat = view.seats[view.mySeat];
  return !isOver && Boolean(seat?.signs) && !gaveUp(seat);
}

const lacksSecret = async (live) => mustSign(live) && !(await live.canSign());

function alarmPanel(page, live) {
  const { id, alarm } = live;
  const isStopped = mustSign(live);
  const accept = () => client.acceptOtherDevice(id).then(page.reopen);
  return h(
    "section.panel.amiss",
    { role: "alert" },
    h("h2", "Something is wrong with this match"),
    h("p", explained(alarm), " This is the match as it now stands. Your receipts are kept."),
    isStopped && h("p", "To keep you safe, this device makes no more moves in it."),
    h(
      "div.row",
      alarm.reason === "COMMITTED_ELSEWHERE" &&
        actionButton("small", accept, "That was my own device"),
      h("a.button.small", { href: `#/replay/${id}` }, "Look closer, or ask a referee"),
    ),
  );
}

function codePanel(page, live) {
  async function bringOver({ code }) {
    await importCodes([code]);
    if (await lacksSecret(live))
      throw new Mishap("That isn't the code that you began this match with.");
    page.reopen();
  }
  return h(
    "section.panel.amiss",
    h("h2", "This device needs your code"),
    h(
      "p",
      "You began this match on another device. There, tap your name and then “Show my code”. Scan the square with this device, or type the code here.",
    ),
    form({ class: "row" }, bringOver, codeField("Your code"), h("button.gold", "Bring it over")),
  );
}

/** Shows the match as one player's `live` has it. */
async function showFor(page, opened, live, sharing) {
  const amiss = live.alarm
    ? alarmPanel(page, live)
    : (await lacksSecret(live)) && codePanel(page, live);
  const below = { ...page, show: (title, ...content) => page.show(title, amiss, content) };
  await (opened.match.table ? table : waitingRoom)(below, { ...opened, live, sharing });
}

async function show(page, id) {
  if ((await readCaseFile(id, "damaged")).damaged) return location.replace(`#/replay/${id}`);
  const opened = await openMatch(id);
  const live = await openLive(opened, page.signal);
  // In the waiting room too, since a signed match starts only once every child's client has it open.
  const children = await openForChildren(page, opened, live);
  if (page.signal.aborted) return;
  if (live.view.table && !opened.match.table) return page.reopen(); // It has just started.
  reopenIfChanged(page, id, live.view);
  if (!live.view.table || children.length < 2) return showFor(page, opened, live);
  await passAndPlay(page, opened, children, (part, hers, sharing) => showFor(part, opened, hers, sharing));
}

/** A forged entry can make the server or a game's drawing throw. The replay names that entry. */
async function isForged(id, { code = "INTERNAL" }, { signal }) {
  if (code !== "INTERNAL" || signal.aborted) return false;
  const audit = await freshAudit(id).catch(() => null);
  return audit?.findings.length > 0 && !signal.aborted;
}

export async function match(page, id = "") {
  try {
    await show(page, id);
  } catch (error) {
    // The client has kept the alarm, and now opens the match in spite of it.
    if (error instanceof Alarm) page.reopen();
    else if (await isForged(id, error, page)) location.replace(`#/replay/${id}`);
    else throw error;
  }
}
