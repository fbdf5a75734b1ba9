// The page's own words for whatever goes wrong. No message of the server's is ever shown.

import { FairtableError } from "./vendor/fairtable-client.js";

const LATER = "Please try again in a moment.";
const BROKEN = "Something has gone wrong on our side.";
const MOVED_ON = "The game has moved on. Have another look.";
const NOT_OFFERED = "You can't do that on this server.";
const NEWEST_CODE = "This device doesn't have your newest code. Choose “Show my code” first.";
const NOT_PROVEN = "The server didn't accept that this move is yours. Please reload the page.";

/** By `reason` and `field`, as "REASON field", then by `reason`, then by `code`. */
const WORDS = {
  "VALUE_MISSING name": "Please type a name first.",
  "TEXT_TOO_LONG name": "That name is too long. Try a shorter one.",
  "TEXT_INVALID name": "That name has a sign in it that we can't show. Try plain letters.",
  "FORBIDDEN rated": "This table can't count for the leaderboard here. Untick that, and try again.",
  "BAD_INPUT options": "Those choices don't fit this game. Try a smaller number.",
  "OUT_OF_RANGE options": "Those choices don't fit this game. Try a smaller number.",

  ALREADY_A_PLAYER: "That account has a player of its own already, so it can't be joined to you.",
  ALREADY_CONTRIBUTED: "That's done already.",
  ALREADY_LINKED: "You are joined to another account already.",
  ALREADY_SEATED: "There is a seat for that player at this table already.",
  ALREADY_STARTED: "The match has already started.",
  BANNED: "You can't play here for now. Ask whoever runs this server why.",
  CHARACTER_UNAVAILABLE: "Someone was quicker to that character. Pick another.",
  CREATING_OFF: "Players can't set their own tables on this server.",
  DAILY_LIMIT: "That's enough of that for one day. Try again tomorrow.",
  DISPUTES_USED_UP: "You have asked a referee about this match as often as you can.",
  GAME_FAULTY: "This game is broken just now. Please pick another.",
  GUESTS_OFF: "This server takes no guests. Choose “Sign in”.",
  INVITE_CODE_UNKNOWN: "No table has that code. Check it with your friend.",
  MATCH_HELD: "This match is paused, and waits for whoever runs the server.",
  MATCH_PRIVATE: "This table is only for its players.",
  MATCH_SET_ASIDE: "This match is stuck, and waits for whoever runs the server to mend it.",
  NOT_HOST: "Only the host can do that.",
  NOT_OVER: "That has to wait until the match is over.",
  NOT_SEATED: "You have no seat at this table.",
  NOT_SIGNED_IN: "Please sign in first.",
  NOT_STARTED: "The match hasn't started.",
  NO_SUCH_CHOICE: "That isn't on offer any more. Pick another.",
  OUT_OF_RANGE: "That number is too big or too small.",
  PLAYERS_KEPT_APART: "You have blocked that player. You can undo that on your own page.",
  PLAYER_UNAVAILABLE: "That player can't be invited just now.",
  PROOF_MISSING: NOT_PROVEN,
  REMATCH_FELL_THROUGH: "There won't be a rematch. You can set a new table.",
  REMOVED_BY_HOST: "The host took you off this table, so you can't sit down again.",
  REQUEST_TOO_SLOW: `The connection is very slow. ${LATER}`,
  ROLE_MISSING: "Only an official can do that.",
  SEATS_FROZEN: "The match is about to start, so the seats can't change.",
  TOO_FEW_SEATED: "This game needs more players. Wait for a friend, or add a bot.",
  SEAT_GIVEN_UP: "You are out of this match, but you can still watch.",
  SEAT_TAKEN: "Someone was quicker to that seat. Pick another.",
  SECRET_NEEDED: NEWEST_CODE,
  SEEKING_OFF: "There is no quick match on this server.",
  SERVER_BUSY: `The server is very busy. ${LATER}`,
  SHARE_MISSING: NOT_PROVEN,
  SHARE_WRONG: NOT_PROVEN,
  SIGNATURE_WRONG: NOT_PROVEN,
  SIGNED_OUT: "You were signed out. Please sign in again.",
  TEXT_INVALID: "Your words have a sign in them that we can't show. Try plain letters.",
  TEXT_TOO_LONG: "That's too long. Try fewer words.",
  TOO_MANY_IN_LOBBY: "You have too many open tables. Cancel one of them first.",
  TOO_MANY_SEEKS: "You are looking for too many matches at once.",
  TOO_MANY_SUBSCRIPTIONS: "Fairtable is open in too many tabs. Close some of them.",
  VALUE_MISSING: "Please write something first.",
  VIEW_SECRET: "That stays secret until the match is over.",

  // A `SecretError`'s reasons.
  MALFORMED: "That isn't a whole code. Check each letter, and try again.",
  MISSING: "This device doesn't have your code, so it can't play for you in this match.",
  OUTDATED: NEWEST_CODE,

  BAD_INPUT: "That didn't work. Check what you typed, and try again.",
  FORBIDDEN: NOT_OFFERED,
  HISTORY_CHANGED: "The server's history of this match has changed, perhaps by a restore.",
  ILLEGAL_MOVE: "The rules don't allow that move just now.",
  INTERNAL: `${BROKEN} ${LATER}`,
  MATCH_FULL: "This table has no seat left.",
  NOT_FOUND: "We can't find that. Check the link.",
  NOT_YOUR_TURN: "It isn't your turn just now.",
  RATE_LIMITED: `That was a lot at once. ${LATER}`,
  STALE_VERSION: MOVED_ON,
  TOO_LARGE: "That's too long.",
  UNAUTHENTICATED: "Your sign-in has run out. Please sign in again.",
  UNAVAILABLE: `The server can't be reached. ${LATER}`,
  WRONG_STATUS: "That can't be done any more: the match has ended, or someone has done it already.",
};

/** By the `reason` of the client's `Alarm`. */
const ALARMS = {
  HISTORY_CHANGED: "The server's history of this match has changed, perhaps by a restore.",
  COMMITMENT_CHANGED: "The server has changed its promise about the dice and cards.",
  BAD_RECEIPT: "The server gave you a receipt that isn't right.",
  SEAT_CHANGED: "The server wrote down something else than this device sent for you.",
  COMMITTED_ELSEWHERE: "Another device got your seat ready before this one did.",
  WRONG_SHARE: "The server used a piece of luck that no player gave it.",
  NOT_ASKED: "The server asked for your move when it wasn't your turn.",
};

/** A problem that the page itself found. Its message is already in the page's words. */
export class Mishap extends FairtableError {}

/** A sentence for a child about any error: a refusal, an alarm, or a fault. */
export function explained(error) {
  if (error instanceof Mishap) return error.message;
  const { code, reason, field } = error;
  if (!code && reason in ALARMS) return ALARMS[reason];
  return WORDS[`${reason} ${field}`] ?? WORDS[reason] ?? WORDS[code] ?? BROKEN;
}

/** Where a screen knows better what a refusal means: `.catch(reworded({ NOT_FOUND: "…" }))`. */
export const reworded = (words) => (error) => {
  const better = words[error.reason] ?? words[error.code];
  throw better ? new Mishap(better) : error;
};
