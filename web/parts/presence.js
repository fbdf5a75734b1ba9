// Whether the other people in a match are there. Only its players are told.

import { subscribe } from "../api/subscriptions.js";
import { h } from "../dom.js";
import { listed, playerName } from "../words.js";
import { gaveUp, isPerson } from "./sides.js";

const PRESENCE = "subscription($id: ID!) { presence(matchId: $id) }";
/** Someone who has just sat down gets this long to open the match, before she is called absent. */
const ARRIVAL_MS = 3000;

function isToldOf({ status, mySeat }, seat) {
  const isOn = mySeat !== null && ["WAITING", "PLAYING"].includes(status);
  return isOn && seat.index !== mySeat && isPerson(seat) && !gaveUp(seat);
}

/** Follows presence from its first use for a seated player, until `signal` aborts. */
export function presenceIn(id, redraw, signal) {
  const isExpected = new Map();
  let isFollowing = false;
  let present = null;

  function follow() {
    isFollowing = true;
    const onData = ({ presence }) => {
      present = presence;
      redraw();
    };
    subscribe({ query: PRESENCE, variables: () => ({ id }), onData, signal }).catch((error) => {
      if (error.code !== "FORBIDDEN" || error.reason === "BANNED") throw error;
      present = null; // She has lost her seat, and her screen says so.
    });
  }

  function expectSoon({ id: playerId }) {
    isExpected.set(playerId, true);
    setTimeout(() => isExpected.set(playerId, false) && redraw(), ARRIVAL_MS);
  }

  /** True or false, or null until it is known. */
  function isThere(seat) {
    if (!isFollowing) follow();
    if (!isExpected.has(seat.player.id)) expectSoon(seat.player);
    if (present?.includes(seat.index)) return true;
    return present && !isExpected.get(seat.player.id) ? false : null;
  }

  return {
    mark(match, seat) {
      if (!isToldOf(match, seat)) return null;
      const there = isThere(seat);
      // An empty mark keeps the room, so that no button moves when the answer comes.
      return h("span.presence", { class: there && "here" }, there !== null && (there ? "Here" : "Not here"));
    },
    /** A sentence about those who are awaited and absent, or null. */
    whoIsMissing(match) {
      const missing = match.waitingFor
        .map((index) => match.seats[index])
        .filter((seat) => isToldOf(match, seat) && !seat.away && isThere(seat) === false)
        .map(({ player }) => playerName(player));
      return missing.length > 0 ? `${listed(missing)} ${missing.length > 1 ? "aren't" : "isn't"} here just now.` : null;
    },
  };
}
