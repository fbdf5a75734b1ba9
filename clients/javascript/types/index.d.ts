import type * as schema from "../generated/schema.js";
import type {
  GameTypes,
  LiveMatch,
  MatchOptions,
  PlainTypes,
  Seek,
  Summary,
  TypesOf,
} from "./live-match.js";
import type { KeptReceipt, SeatKey, Verification } from "./verifying.js";

export type * from "../generated/schema.js";
export * from "./errors.js";
export type {
  GameTypes,
  LiveEntry,
  LiveMatch,
  MatchOptions,
  PlainTypes,
  Seek,
  Summary,
  TypesOf,
  View,
} from "./live-match.js";
export * from "./verifying.js";

type Maybe<Value> = Value | Promise<Value>;
type SignedIn = Pick<schema.Player, "id" | "name">;
type Terms<Input, Id> = Omit<Input, "game"> & { game: Id };
type Stoppable = { signal?: AbortSignal };

/** Holds her session, secrets and receipts. `set` must have saved the value when it returns. */
export interface Store {
  get(key: string): Maybe<string | null | undefined>;
  set(key: string, value: string): Maybe<unknown>;
  delete(key: string): Maybe<unknown>;
  keys(prefix: string): Maybe<string[]>;
}

export class MemoryStore implements Store {
  get(key: string): Promise<string | null>;
  set(key: string, value: string): Promise<void>;
  delete(key: string): Promise<void>;
  keys(prefix: string): Promise<string[]>;
}

/** IndexedDB, with the session in localStorage. */
export class BrowserStore extends MemoryStore {
  constructor(name?: string);
}

export interface ClientOptions {
  store?: Store;
  /** An OIDC or a service's token, or a function that gives the current one. It is never stored. */
  token?: string | (() => Maybe<string>);
  /** How long a request is tried again. Default: 90. */
  retrySeconds?: number;
  /** How often a socket is pinged, and how long the answer may take. Default: 15. */
  heartbeatSeconds?: number;
  onConnectionChange?: (isConnected: boolean) => void;
  /** The server no longer takes the stored token, and her secret could not replace it. */
  onSessionLost?: () => void;
}

export class Client {
  constructor(url: string | URL, options?: ClientOptions);

  me(): Promise<SignedIn | null>;
  signInAsGuest(name: string): Promise<SignedIn>;
  signInWithToken(token: string): Promise<SignedIn | null>;
  /** Takes a guest's own secret, or the operator's rescue code, which gives her a new one. */
  recover(secret: string): Promise<SignedIn>;
  linkAccount(oidcToken: string): Promise<void>;
  signOut(options?: { everywhere?: boolean; forgetSecrets?: boolean }): Promise<void>;
  deleteMe(): Promise<void>;

  /** The code to show her. A guest's also signs her in, or else this throws a `SecretError`. */
  secret(): Promise<string>;
  /** Asks the server whether this device's secret signs the guest in. */
  secretSignsIn(): Promise<boolean>;
  replaceSecret(): Promise<string>;
  /** The current one first, and then those that unfinished matches need. */
  exportSecrets(): Promise<string[]>;
  importSecret(secret: string): Promise<void>;

  createMatch<Id extends string, More = unknown, MoreInEntry = unknown>(
    input: Terms<schema.CreateMatchInput, Id>,
    options?: MatchOptions,
  ): Promise<LiveMatch<TypesOf<Id>, More, MoreInEntry>>;
  joinMatch<Game extends PlainTypes = GameTypes, More = unknown, MoreInEntry = unknown>(
    input: schema.JoinMatchInput,
    options?: MatchOptions,
  ): Promise<LiveMatch<Game, More, MoreInEntry>>;
  rematch<Game extends PlainTypes = GameTypes, More = unknown, MoreInEntry = unknown>(
    matchId: string,
    options?: MatchOptions & { signs?: boolean },
  ): Promise<LiveMatch<Game, More, MoreInEntry>>;
  openMatch<Game extends PlainTypes = GameTypes, More = unknown, MoreInEntry = unknown>(
    matchId: string,
    options?: MatchOptions,
  ): Promise<LiveMatch<Game, More, MoreInEntry>>;
  /** Lifts a `COMMITTED_ELSEWHERE` alarm, once she says that a device of hers did it. */
  acceptOtherDevice(matchId: string): Promise<void>;

  seekMatch<Id extends string, More = unknown, MoreInEntry = unknown>(
    input: Terms<schema.SeekMatchInput, Id>,
    options?: MatchOptions,
  ): Promise<Seek<LiveMatch<TypesOf<Id>, More, MoreInEntry>>>;
  /** Every page of the player's matches. `select` adds fields, whose type is `More`. */
  myMatches<More = unknown>(options?: {
    status?: schema.MatchStatus;
    awaitingMe?: boolean;
    select?: string;
  }): Promise<(Summary & More)[]>;
  invitations(): Promise<Summary[]>;
  declineSeat(matchId: string): Promise<KeptReceipt>;
  myTurns<More = unknown>(
    options?: Stoppable & { select?: string },
  ): AsyncGenerator<(Summary & More)[], void>;
  myNotices(options?: Stoppable & { after?: string | null }): AsyncGenerator<schema.Notice, void>;

  signInPlayer(
    externalId: string,
    name?: string | null,
  ): Promise<{ token: string; expiresAt: string; player: SignedIn }>;
  arrangeMatch(input: schema.ArrangeMatchInput): Promise<Summary>;
  notices(
    options?: Stoppable & { after?: string | null; kinds?: schema.NoticeKind[] },
  ): AsyncGenerator<schema.Notice, void>;

  receipts(matchId: string): Promise<KeptReceipt[]>;
  verifyMatch(matchId: string, options?: { seatKeys?: SeatKey[] }): Promise<Verification>;

  request<Data = any>(query: string, variables?: object, options?: Stoppable): Promise<Data>;
  /** A function for `variables` is asked again at each reconnection. */
  subscribe<Data = any>(
    query: string,
    variables?: object | (() => Maybe<object>),
    options?: Stoppable,
  ): AsyncGenerator<Data, void>;
  /** Adds a `commandId` unless the input has one, and keeps the receipt. */
  command<Name extends keyof schema.Commands, Result = any>(
    name: Name,
    input: schema.Commands[Name],
    selection?: string,
  ): Promise<Result>;

  /** The server's time in milliseconds, for a device whose own clock is wrong. */
  now(): number;
  close(): void;
}
