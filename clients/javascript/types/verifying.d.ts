import type { Finding, Notice } from "../generated/schema.js";

export interface KeptReceipt {
  version: number;
  hash: string;
  receipt: string;
}

/** A key that a player says is hers. Without `seat`, any seat may have it. */
export interface SeatKey {
  seat?: number | null;
  key: string;
}

export type ReceiptOutcome =
  | "CONFIRMED"
  | "HASH_CONFIRMED"
  | "NEWER_THAN_RECORD"
  | "LOST_IN_RESTORE"
  | "CONTRADICTED"
  | "UNKNOWN_KEY"
  | "INVALID";

export interface Verification {
  /** True if the signer is known, and there are no findings. */
  ok: boolean;
  /** Whether the record's key is one of `keys`, or signed one of the receipts. */
  signerKnown: boolean;
  findings: Finding[];
  /** In the order given. */
  receipts: { version: number | null; outcome: ReceiptOutcome }[];
  notChecked: string[];
}

/** Needs no connection. It throws `UnreadableRecord` for what is no record. */
export function verifyRecord(
  record: string | Uint8Array | object,
  options?: {
    /** The server's JWKs. Without them, only a receipt can show who signed the record. */
    keys?: readonly object[];
    receipts?: readonly (string | KeptReceipt)[];
    seatKeys?: readonly SeatKey[];
    /** The match that the record must be of. */
    matchId?: string;
  },
): Verification;

/** Takes the body as it came. It throws `WebhookError` unless one of the secrets signed it just now. */
export function verifyWebhook(
  body: string | Uint8Array,
  headers: Headers | Record<string, string | string[] | undefined>,
  secret: string | readonly string[],
): Notice;
