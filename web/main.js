// Shows the screen that the address names.
//
// A screen is `async (page, ...parts of the address)`. Its `page` has `show(title, ...content)`,
// `go(address)`, `reopen()`, and a `signal` that aborts when the visitor leaves.

import { endsHerSession, finishSigningIn, forgetSession } from "./api/account.js";
import { FairtableError } from "./api/client.js";
import { nameOfKey } from "./api/remembered.js";
import { isSomeoneElse, loadSession, noteSession, session } from "./api/session.js";
import { activeSlot, slotOf } from "./api/slots.js";
import { h, render } from "./dom.js";
import { attend } from "./parts/attending.js";
import { drawHeader } from "./parts/header.js";
import { clearNotice, notify, withdrawQuestion } from "./parts/messages.js";
import { drawNews } from "./parts/news.js";
import { drawSummons } from "./parts/summons.js";
import { Mishap, explained } from "./refusals.js";
import { device } from "./screens/account/device.js";
import { account } from "./screens/account/index.js";
import { signIn } from "./screens/account/sign-in.js";
import { check } from "./screens/check.js";
import { desk } from "./screens/desk/index.js";
import { home } from "./screens/home.js";
import { invitation } from "./screens/invitation.js";
import { leaderboard } from "./screens/leaderboard.js";
import { match } from "./screens/match.js";
import { newMatch } from "./screens/new-match.js";
import { people } from "./screens/people.js";
import { problem } from "./screens/problem.js";
import { quickMatch } from "./screens/quick-match.js";
import { replay } from "./screens/replay/index.js";
import { together } from "./screens/together.js";
import { who } from "./screens/who.js";

const OPEN_TO_ALL = new Map(Object.entries({ "": home, check, device, join: invitation, who }));
const FOR_PLAYERS = new Map(
  Object.entries({
    account,
    desk,
    leaderboard,
    match,
    new: newMatch,
    people,
    quick: quickMatch,
    replay,
    together,
  }),
);

const main = document.getElementById("screen");
let visit;
let visits = 0;
let isSessionLoaded = false;

function screenOf(name) {
  if (OPEN_TO_ALL.has(name)) return OPEN_TO_ALL.get(name);
  if (!FOR_PLAYERS.has(name)) throw new Mishap("There is no such page.");
  return session() ? FOR_PLAYERS.get(name) : signIn;
}

/** Ends whatever the last screen was doing. */
function nextPage() {
  visit?.abort();
  withdrawQuestion();
  visit = new AbortController();
  const { signal } = visit;
  const key = ++visits;
  let isNew = true;
  return {
    signal,
    reopen: () => signal.aborted || open(),
    go(address) {
      if (!signal.aborted) location.hash = address;
    },
    show(title, ...content) {
      if (signal.aborted) return;
      drawSummons(title);
      render(main, h("div", { key }, content));
      if (!isNew) return;
      isNew = main.inert = false;
      if (key === 1) return;
      main.focus({ preventScroll: true });
      scrollTo(0, 0);
    },
  };
}

async function open() {
  const page = nextPage();
  main.inert = true; // The last screen stays in sight until this one is ready.
  drawHeader();
  const [, name = "", ...parts] = location.hash.split("/");
  try {
    if (!isSessionLoaded) await loadSession();
    isSessionLoaded = true;
    if (!page.signal.aborted) await screenOf(name)(page, ...parts);
  } catch (error) {
    if (!(error instanceof FairtableError)) throw error;
    if (page.signal.aborted) return;
    if (endsHerSession(error)) await shutOut(error);
    else problem(nextPage(), error);
  }
}

async function shutOut(error) {
  isSessionLoaded = error.reason !== "BANNED";
  if (!isSessionLoaded) {
    noteSession(null); // Her token is kept, since it counts again after the ban.
    return problem(nextPage(), error);
  }
  forgetSession();
  // Other requests fail in its wake, and only say that nobody is signed in.
  if (error.reason !== "NOT_SIGNED_IN") notify(explained(error));
  await open();
}

async function start() {
  try {
    const outcome = await finishSigningIn();
    if (outcome === "linked") notify("Done! Your account now signs you in as this player.");
    // The client takes its tokens from the provider only if it starts with them.
    if (outcome === "signed in") return location.reload();
  } catch (error) {
    if (!(error instanceof FairtableError)) throw error;
    notify(explained(error));
  }
  await open();
}

addEventListener("hashchange", () => {
  clearNotice();
  drawNews();
  open();
});
addEventListener("calls", () => drawSummons());
addEventListener("connectionchange", drawHeader);
addEventListener("sessionchange", () => {
  drawHeader();
  attend(shutOut);
});
addEventListener("slotchange", clearNotice);
// Another tab has read the player's news, or has signed somebody in or out.
addEventListener("storage", async ({ key }) => {
  drawNews();
  const slot = slotOf(nameOfKey(key));
  if (slot === activeSlot() && (await isSomeoneElse())) location.reload();
  else dispatchEvent(new Event("profileschange"));
});
addEventListener(
  "storagefailed",
  () => notify("This browser can't store anything, so it keeps no receipts."),
  { once: true },
);
// Whatever a click asked for, its refusal is explained.
addEventListener("unhandledrejection", (event) => {
  const error = event.reason;
  if (!(error instanceof FairtableError)) return;
  event.preventDefault();
  if (endsHerSession(error)) shutOut(error);
  else notify(explained(error));
});

start();
