// What goes on behind every screen, for as long as one player is signed in.

import { endsHerSession } from "../api/account.js";
import { FairtableError } from "../api/client.js";
import { pause } from "../api/connection.js";
import { loadSession, session } from "../api/session.js";
import { followCalls } from "./calls.js";
import { SELDOM_MS, keepFresh } from "./freshness.js";
import { drawNews, followNews } from "./news.js";

const RETRY_MS = 10_000;
let attendance;
let attended;

/** Follows the player's turns and news. `onShutOut(error)` is called if the server refuses. */
export function attend(onShutOut) {
  if (session()?.player.id === attended) return;
  attended = session()?.player.id;
  attendance?.abort();
  drawNews();
  if (!attended) return;
  const { signal } = (attendance = new AbortController());

  function heed(error) {
    if (!(error instanceof FairtableError)) throw error;
    if (endsHerSession(error) && !signal.aborted) onShutOut(error);
  }

  async function persist(follow) {
    while (!signal.aborted) {
      try {
        await follow(signal);
      } catch (error) {
        heed(error);
      }
      await pause(RETRY_MS);
    }
  }

  persist(followNews);
  persist(followCalls);
  keepFresh(() => loadSession().catch(heed), signal, SELDOM_MS);
}
