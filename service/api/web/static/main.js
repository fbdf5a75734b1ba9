// Shows the screen that the address names.
//
// A screen is `async (page, ...parts of the address)`. Its `page` has `show(title, ...content)`,
// `go(address)`, `reopen()`, and a `signal` that aborts when the visitor leaves.

import { renewIfDue } from "./api/account.js";
import { ApiError, pause } from "./api/connection.js";
import { session } from "./api/session.js";
import { h, render } from "./dom.js";
import { drawHeader } from "./parts/header.js";
import { clearNotice, notify, withdrawQuestion } from "./parts/messages.js";
import { Mishap, explained } from "./refusals.js";
import { account, signIn } from "./screens/account.js";
import { desk } from "./screens/desk.js";
import { home } from "./screens/home.js";
import { invitation } from "./screens/invitation.js";
import { leaderboard } from "./screens/leaderboard.js";
import { match } from "./screens/match.js";
import { newMatch } from "./screens/new-match.js";
import { replay } from "./screens/replay/index.js";

const OPEN_TO_ALL = new Map(Object.entries({ "": home, join: invitation }));
const FOR_PLAYERS = new Map(
  Object.entries({ account, desk, leaderboard, match, new: newMatch, replay }),
);

const main = document.getElementById("screen");
let visit;
let visits = 0;

const problem = (page, message) =>
  page.show(
    "Oh dear",
    h(
      "section.panel.narrow",
      h("h1", "Oh dear"),
      h("p", message),
      h("a.button.gold", { href: "#/" }, "Back to the games"),
    ),
  );

async function open() {
  visit?.abort();
  withdrawQuestion();
  visit = new AbortController();
  const { signal } = visit;
  const key = ++visits;
  let isNew = true;
  const page = {
    signal,
    reopen: () => signal.aborted || open(),
    go(address) {
      if (!signal.aborted) location.hash = address;
    },
    show(title, ...content) {
      if (signal.aborted) return;
      document.title = `${title} · Fairtable`;
      render(main, h("div", { key }, content));
      if (!isNew) return;
      isNew = main.inert = false;
      if (key === 1) return;
      main.focus({ preventScroll: true });
      scrollTo(0, 0);
    },
  };
  main.inert = true; // The last screen stays in sight until this one is ready.
  drawHeader();
  const [, name = "", ...parts] = location.hash.split("/");
  const screen =
    OPEN_TO_ALL.get(name) ?? (FOR_PLAYERS.has(name) && !session() ? signIn : FOR_PLAYERS.get(name));
  try {
    if (screen) await screen(page, ...parts);
    else problem(page, "There is no such page.");
  } catch (error) {
    if (!(error instanceof ApiError || error instanceof Mishap)) throw error;
    if (error.code !== "HISTORY_CHANGED") return problem(page, explained(error));
    await pause(1000); // It may keep happening until the server has caught up with its own log.
    if (signal.aborted) return;
    notify(
      "The server's history of this match has changed, perhaps by a restore. This is the match as it now stands. Your receipts are kept.",
    );
    page.reopen();
  }
}

addEventListener("hashchange", () => {
  clearNotice();
  open();
});
addEventListener("connectionchange", drawHeader);
addEventListener("sessionlost", () => {
  notify("Your sign-in has run out. Please sign in again.");
  open();
});
addEventListener(
  "storagefailed",
  () => notify("This browser can't store anything, so it keeps no receipts."),
  { once: true },
);
// Whatever a click asked for, its refusal is explained.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof ApiError || event.reason instanceof Mishap)) return;
  event.preventDefault();
  notify(explained(event.reason));
});

setInterval(renewIfDue, 1000);
open();
