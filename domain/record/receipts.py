"""Compares a player's receipts with what the record says now."""

from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum

import msgspec
from msgspec.structs import replace

from domain.audit.findings import Flaw, quoted
from domain.game.audience import SPECTATOR, WHOLE_TRUTH, Viewer
from domain.game.interface import AnyGame
from domain.match.aggregate import DamagedLog
from domain.match.entry import read_entry
from domain.match.outline import Outline
from domain.match.receipt import ReceiptClaims, receipt_claims
from domain.match.visible import see_entry
from domain.record.annexes import Restore
from domain.record.document import Record, RecordEntry
from domain.record.reading import Receipt
from domain.record.scenes import read_seen
from domain.values import Value
from domain.values.signing import PublicKey


class ReceiptOutcome(StrEnum):
    CONFIRMED = "CONFIRMED"
    HASH_CONFIRMED = "HASH_CONFIRMED"
    CONTRADICTED = "CONTRADICTED"
    LOST_IN_RESTORE = "LOST_IN_RESTORE"
    NEWER_THAN_RECORD = "NEWER_THAN_RECORD"
    UNKNOWN_KEY = "UNKNOWN_KEY"
    INVALID = "INVALID"


FLAW_OF_OUTCOME = {
    ReceiptOutcome.CONTRADICTED: Flaw.RECEIPT_CONTRADICTED,
    ReceiptOutcome.UNKNOWN_KEY: Flaw.UNTRUSTED_KEY,
    ReceiptOutcome.INVALID: Flaw.BAD_RECEIPT,
}


class ReceiptCheck(Value, frozen=True):
    version: int
    outcome: ReceiptOutcome
    message: str


class ReceiptDesk:
    """`game` and `outline` are None if the record can't be read that far."""

    def __init__(
        self,
        record: Record,
        keys: Mapping[str, PublicKey],
        game: AnyGame | None,
        outline: Outline | None,
    ) -> None:
        self._record = record
        self._keys = keys
        self._game = game
        self._outline = outline
        self._entries = {entry.version: entry for entry in reversed(record.entries)}

    def check(self, receipt: Receipt) -> ReceiptCheck:
        version = receipt.claims.version
        outcome, words = self._judge(receipt)
        return ReceiptCheck(version, outcome, f"The receipt for entry {version} {words}")

    def _judge(self, receipt: Receipt) -> tuple[ReceiptOutcome, str]:
        told, key = receipt.claims, self._keys.get(receipt.jws.kid)
        if key is None:
            return ReceiptOutcome.UNKNOWN_KEY, (
                f"is signed by the unknown key {quoted(receipt.jws.kid)}. It is another server's, "
                "or this one has dropped a key: try --jwks with the keys of that time."
            )
        if not receipt.jws.is_signed_by(key) or told.at.tzinfo is None:
            return ReceiptOutcome.INVALID, "is not as the server signed it, and proves nothing."
        if told.match_id != self._record.match_id:
            return ReceiptOutcome.INVALID, f"is for another match, {quoted(told.match_id)}."
        entry = self._entries.get(told.version)
        if entry is not None and entry.hash == told.hash:
            return self._judge_content(told, entry)
        if entry is None and not self._record.is_over and _after(told.at, self._record.exported_at):
            return ReceiptOutcome.NEWER_THAN_RECORD, "is newer than this record. Fetch it again."
        if restore := self._restore_that_lost(told):
            return ReceiptOutcome.LOST_IN_RESTORE, (
                "is genuine, but the record lacks that entry. That fits the restore from a backup "
                f"logged at {restore.at.isoformat()}, which is the operator's own claim."
            )
        return ReceiptOutcome.CONTRADICTED, f"shows a rewritten history: {self._rift(told, entry)}"

    def _judge_content(self, told: ReceiptClaims, entry: RecordEntry) -> tuple[ReceiptOutcome, str]:
        views = self._claims_of(entry)
        if told in views:
            return ReceiptOutcome.CONFIRMED, "agrees with the record."
        if not views:
            return ReceiptOutcome.HASH_CONFIRMED, (
                "has the record's hash. What it says of the entry's content was not checked."
            )
        # Before the end, the record shows one viewer's part, and the receipt may be another's.
        if self._record.view is not None and _differ_only_in_secrets(told, views[0]):
            return ReceiptOutcome.HASH_CONFIRMED, (
                "has the record's hash and public effects. The entry's secrets were not checked."
            )
        return ReceiptOutcome.CONTRADICTED, (
            "has the record's hash, but tells of something else than the entry holds: "
            f"{self._rift(told, entry)}"
        )

    def _claims_of(self, entry: RecordEntry) -> list[ReceiptClaims]:
        """What each viewer's receipt would say, the fullest first."""
        if self._game is None or self._outline is None:
            return []
        try:
            if self._record.view is not None:
                return [receipt_claims(self._outline, read_seen(self._game, entry))]
            whole = read_entry(self._game, self._record.link(entry))
            viewers = (WHOLE_TRUTH, SPECTATOR, *map(Viewer, range(len(self._outline.seats))))
            return [receipt_claims(self._outline, see_entry(whole, viewer)) for viewer in viewers]
        except (ValueError, DamagedLog):
            return []

    def _rift(self, told: ReceiptClaims, entry: RecordEntry | None) -> str:
        if told.seed_commitment != self._record.seed_commitment:
            return (
                f"the server had committed to the seed with the hash {quoted(told.seed_commitment)}"
                f", and the record has {quoted(self._record.seed_commitment)}."
            )
        if entry is None:
            return "the record has no such entry."
        for now in self._claims_of(entry)[:1]:
            if told.move and now.move and told.move != now.move:
                return f"the move was {quoted(told.move)}, and the record has {quoted(now.move)}."
            if told.entropy_digest != now.entropy_digest:
                was, has = quoted(told.entropy_digest), quoted(now.entropy_digest)
                return f"the entropy's digest was {was}, and the record has {has}."
        if told.hash == entry.hash:
            return "its time, seat or effects are not those that any viewer gets."
        return (
            f"the hash was {quoted(told.hash)}, and the record has {quoted(entry.hash)}. "
            "This entry or an earlier one was replaced."
        )

    def _restore_that_lost(self, told: ReceiptClaims) -> Restore | None:
        """Finds a restore that explains the missing entry.

        The entry must be later than the backup, and whatever replaced it must be later than the
        receipt.
        """
        same_seed = told.seed_commitment == self._record.seed_commitment
        lost = told.version if same_seed else 1
        replaced = self._entries.get(lost)
        if replaced is not None and not _after(_time_of(replaced), told.at):
            return None
        for restore in self._record.restores:
            if _after(restore.at, told.at) and lost > (restore.version or 0):
                return restore
        return None


def _differ_only_in_secrets(told: ReceiptClaims, shown: ReceiptClaims) -> bool:
    move = told.move if None in (told.move, shown.move) else shown.move
    return told == replace(shown, move=move, effects_digest=told.effects_digest)


def _time_of(entry: RecordEntry) -> datetime | None:
    try:
        return msgspec.convert((entry.body or entry.seen or {}).get("at"), datetime)
    except ValueError:
        return None


def _after(one: datetime | None, other: datetime) -> bool:
    return one is not None and None not in (one.tzinfo, other.tzinfo) and one > other
