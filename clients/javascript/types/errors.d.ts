export class FairtableError extends Error {}

export type Code =
  | "UNAUTHENTICATED"
  | "FORBIDDEN"
  | "NOT_FOUND"
  | "BAD_INPUT"
  | "ILLEGAL_MOVE"
  | "NOT_YOUR_TURN"
  | "STALE_VERSION"
  | "COMMAND_ID_REUSED"
  | "MATCH_FULL"
  | "WRONG_STATUS"
  | "HISTORY_CHANGED"
  | "RATE_LIMITED"
  | "TOO_LARGE"
  | "UNAVAILABLE"
  | "INTERNAL";

/** The server refused, or could not be reached. */
export class ApiError extends FairtableError {
  constructor(error: { message: string; extensions?: object });
  readonly code: Code;
  /** The finer cause, or the code again. Later releases add more. */
  readonly reason: string;
  /** The input that was at fault. */
  readonly field: string | null;
  /** The game's rule that refused a move. */
  readonly rule: string | null;
  /** The seconds to wait. */
  readonly retryAfter: number | null;
}

export type AlarmReason =
  | "HISTORY_CHANGED"
  | "COMMITMENT_CHANGED"
  | "BAD_RECEIPT"
  | "SEAT_CHANGED"
  | "COMMITTED_ELSEWHERE"
  | "WRONG_SHARE"
  | "NOT_ASKED";

/** The server contradicted itself. The client signs nothing more for that match. */
export class Alarm extends FairtableError {
  readonly reason: AlarmReason;
  readonly matchId: string;
  readonly version: number;
}

export class SecretError extends FairtableError {
  readonly reason: "MALFORMED" | "MISSING" | "OUTDATED";
}

export class UnreadableRecord extends FairtableError {}

export class WebhookError extends FairtableError {}
