import type * as schema from "../generated/schema.js";
import type { Alarm } from "./errors.js";
import type { Verification } from "./verifying.js";

/** A game's types. Without a game they are unions, which `__typename` narrows. */
export interface GameTypes {
  table: schema.Table;
  move: schema.Move;
  effect: schema.Effect;
}

/** For a plug-in game, which the published schema lacks. */
export interface PlainTypes {
  table: { __typename: string; summary: string };
  move: { __typename: string; notation: string; label: string; textUse: schema.TextUse };
  effect: { __typename: string; text: string; rule: string | null };
}

export type TypesOf<Id extends string> = Id extends keyof schema.Games
  ? schema.Games[Id]
  : string extends Id
    ? GameTypes
    : PlainTypes;

export interface Summary extends Pick<
  schema.Match,
  "matchId" | "status" | "version" | "signed" | "mySeat" | "waitingFor" | "group" | "reference"
> {
  game: Pick<schema.Game, "id" | "name">;
  seats: Pick<schema.Seat, "index" | "player">[];
}

export interface View<Game extends PlainTypes = GameTypes>
  extends
    Summary,
    Pick<
      schema.Match,
      | "hash"
      | "inviteCode"
      | "hostSeat"
      | "takesWords"
      | "options"
      | "openMovePrompt"
      | "scores"
      | "seed"
      | "seedCommitment"
      | "standings"
    > {
  seats: Pick<
    schema.Seat,
    | "index"
    | "player"
    | "reserved"
    | "away"
    | "resigned"
    | "forfeited"
    | "deadline"
    | "bankMillis"
    | "missedOpening"
    | "team"
    | "signs"
    | "publicKey"
  >[];
  table: Game["table"] | null;
  optionalMoves: PlainTypes["move"][];
  legalMoves: Game["move"][];
}

export interface LiveEntry<Game extends PlainTypes = GameTypes> extends Pick<
  schema.Entry,
  "version" | "hash" | "receipt" | "at" | "by" | "seat" | "text" | "publicEffects"
> {
  move: Game["move"] | null;
  effects: Game["effect"][];
}

export interface MatchOptions {
  /**
   * GraphQL selections to add to each view and each entry. Name their types as `More` and `MoreInEntry`.
   * `once` is for fields of the view that no move changes, which are then not sent with each move.
   */
  select?: { match?: string; once?: string; entry?: string };
  /** Closes the match. */
  signal?: AbortSignal;
  /** Follows a match for which an alarm was raised, without checking or signing. */
  despiteAlarm?: boolean;
}

/** One match, followed through any break. It commits, reveals and signs for her seat unasked. */
export interface LiveMatch<
  Game extends PlainTypes = GameTypes,
  More = unknown,
  MoreInEntry = unknown,
> {
  readonly id: string;
  /** The latest, which never goes back. */
  readonly view: View<Game> & More;
  readonly legalMoves: Game["move"][];
  /** What she may play although she isn't awaited. */
  readonly optionalMoves: PlainTypes["move"][];
  readonly isOver: boolean;
  readonly alarm: Alarm | null;

  /** Each entry from the first, once and in order. It ends with the match. */
  entries(): AsyncGenerator<LiveEntry<Game> & MoreInEntry, void>;
  /** The same, each with the view after it. That is null for one that was caught up on with later ones. */
  updates(): AsyncGenerator<
    { entry: LiveEntry<Game> & MoreInEntry; match: (View<Game> & More) | null },
    void
  >;
  /** The legal moves of each decision, and again after a refusal or a change. It ends with the match. */
  turns(): AsyncGenerator<Game["move"][], void>;
  /** The seats whose players are there, now and at each change. It ends with the match. */
  presence(): AsyncGenerator<number[], void>;
  until(test: (view: View<Game> & More) => unknown): Promise<View<Game> & More>;
  finished(): Promise<View<Game> & More>;

  /** Takes a legal, optional or open move. When it returns, `view` includes the move. */
  play(
    move: string | { notation: string },
    options?: { text?: string | null },
  ): Promise<LiveEntry<Game> & MoreInEntry>;
  resign(): Promise<Pick<schema.Entry, "version" | "hash" | "receipt">>;
  /** When this device sent each move that was refused as `LATE_MOVE`, by the server's clock. */
  lateMoves(): Promise<{ seenVersion: number; sentAt: string }[]>;
  addBot(input?: { seat?: number; level?: schema.BotLevel }): Promise<LiveEntry<Game> & MoreInEntry>;
  /** For the host: starts with those who are seated. */
  startEarly(): Promise<LiveEntry<Game> & MoreInEntry>;
  invite(playerId: string, input?: { seat?: number; level?: schema.BotLevel }): Promise<LiveEntry<Game> & MoreInEntry>;
  /** Before the start. It closes the match too. */
  leave(): Promise<Pick<schema.Entry, "version" | "hash" | "receipt">>;

  /** Whether her seat signs, and this device has the secret for it. */
  canSign(): Promise<boolean>;
  verify(): Promise<Verification>;
  close(): void;
}

export interface Seek<Match = LiveMatch> {
  readonly id: string;
  /** The players who were paired with her and didn't come. Each time, `id` changed. */
  readonly noShows: schema.Player[];
  /** Null if the seek was cancelled or expired. A fast seek waits for its match's start. */
  met(): Promise<Match | null>;
  /** Gives the match if she was seated first. */
  cancel(): Promise<Match | null>;
}
