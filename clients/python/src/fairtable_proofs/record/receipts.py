"""Compares a player's receipts with what the record says now."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from itertools import chain, combinations, islice

import msgspec

from fairtable_proofs.findings import Finding, Flaw, quoted
from fairtable_proofs.jws import RECEIPT_TYPE, Jws
from fairtable_proofs.record.summary import content_of, is_over
from fairtable_proofs.values import MALFORMED, Json, canonical_json, sha256_hex

_MOST_GUESSES = 2**12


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
_IN_WORDS = {
    ReceiptOutcome.CONFIRMED: "agrees with the record.",
    ReceiptOutcome.HASH_CONFIRMED: "has the record's hash. Not all that it says could be checked.",
    ReceiptOutcome.CONTRADICTED: "has the record's hash, but tells of something else.",
}


class ReceiptCheck(msgspec.Struct, frozen=True):
    version: int | None
    """None if the text is no receipt."""
    outcome: ReceiptOutcome
    message: str


class ReceiptDesk:
    def __init__(self, record: Json, keys: Mapping[str, Json]) -> None:
        self._record = record
        self._keys = keys
        self._entries = {entry["version"]: entry for entry in reversed(record["entries"])}
        self.notations: dict[int, str] = {}
        """The moves that agreeing receipts spell out."""

    def check(self, receipt: str) -> ReceiptCheck:
        jws = Jws.read(receipt.strip())
        if jws is None or not isinstance(version := jws.claims.get("version"), int):
            return ReceiptCheck(None, ReceiptOutcome.INVALID, "A text is no receipt.")
        try:
            outcome, words = self._judge(jws)
        except MALFORMED:
            outcome, words = ReceiptOutcome.CONTRADICTED, "doesn't fit what the record holds."
        return ReceiptCheck(version, outcome, f"The receipt for entry {version} {words}")

    def judge_content(self, told: Json, entry: Json) -> ReceiptOutcome:
        """For a genuine receipt with the entry's hash. With a game's rules, more can be told."""
        content, is_whole = content_of(entry), self._record["view"] is None
        move = content["command"].get("notation") if is_whole else told["move"]
        has_public = _has_part(content["effects"], told["publicEffectsDigest"])
        has_seen = _has_part(content["effects"], told["effectsDigest"])
        if (
            told["seedCommitment"] != self._record["seedCommitment"]
            or datetime.fromisoformat(told["at"]) != datetime.fromisoformat(content["at"])
            or told["seat"] != content["seat"]
            or told["entropyDigest"] != _entropy_digest(content)
            or told["move"] not in (None, move)
            or has_public is False
            or (is_whole and has_seen is False)
            or (told["move"] and self.notations.setdefault(told["version"], move) != move)
        ):
            return ReceiptOutcome.CONTRADICTED
        is_all_checked = has_public and has_seen and (is_whole or told["move"] is None)
        return ReceiptOutcome.CONFIRMED if is_all_checked else ReceiptOutcome.HASH_CONFIRMED

    def _judge(self, jws: Jws) -> tuple[ReceiptOutcome, str]:
        told, record = jws.claims, self._record
        if jws.kid not in self._keys:
            return ReceiptOutcome.UNKNOWN_KEY, (
                f"is signed by the unknown key {quoted(jws.kid)}. It is another server's, "
                "or this one has dropped a key: pin the keys of that time."
            )
        if not jws.is_signed_by(self._keys[jws.kid], RECEIPT_TYPE):
            return ReceiptOutcome.INVALID, "is not as the server signed it, and proves nothing."
        if told.get("matchId") != record["matchId"]:
            return ReceiptOutcome.INVALID, f"is for another match, {quoted(told.get('matchId'))}."
        entry = self._entries.get(told["version"])
        if entry is not None and entry["hash"] == told["hash"]:
            outcome = self.judge_content(told, entry)
            return outcome, _IN_WORDS[outcome]
        if entry is None and not is_over(record) and _is_after(told["at"], record["exportedAt"]):
            return ReceiptOutcome.NEWER_THAN_RECORD, "is newer than this record. Fetch it again."
        if restore := self._restore_that_lost(told):
            return ReceiptOutcome.LOST_IN_RESTORE, (
                "is genuine, but the record lacks that entry. That fits the restore from a backup "
                f"logged at {restore['at']}, which is the operator's own claim."
            )
        return ReceiptOutcome.CONTRADICTED, f"shows a rewritten history: {self._rift(told, entry)}"

    def _rift(self, told: Json, entry: Json | None) -> str:
        """The first difference between a receipt and the entry that has taken its place."""
        if (was := told["seedCommitment"]) != (has := self._record["seedCommitment"]):
            return f"the seed's commitment was {quoted(was)}, and the record has {quoted(has)}."
        if entry is None:
            return "the record has no such entry."
        move = (entry["body"] or {}).get("command", {}).get("notation")
        if told["move"] and move and told["move"] != move:
            return f"the move was {quoted(told['move'])}, and the record has {quoted(move)}."
        if (was := told["entropyDigest"]) != (has := _entropy_digest(content_of(entry))):
            return f"the entropy's digest was {quoted(was)}, and the record has {quoted(has)}."
        return (
            f"the hash was {quoted(told['hash'])}, and the record has {quoted(entry['hash'])}. "
            "This entry or an earlier one was replaced."
        )

    def _restore_that_lost(self, told: Json) -> Json | None:
        """The entry must be later than the backup, and whatever replaced it later still."""
        lost = told["version"] if told["seedCommitment"] == self._record["seedCommitment"] else 1
        replaced = self._entries.get(lost)
        if replaced and not _is_after(content_of(replaced)["at"], told["at"]):
            return None
        restores: list[Json] = self._record["restores"]
        fits = (
            r for r in restores if _is_after(r["at"], told["at"]) and lost > (r["version"] or 0)
        )
        return next(fits, None)


def receipt_findings(checks: Sequence[ReceiptCheck]) -> Iterator[Finding]:
    """Gives one finding of each kind, since a rewritten entry changes every later hash too."""
    for outcome, flaw in FLAW_OF_OUTCOME.items():
        if failed := [check for check in checks if check.outcome is outcome]:
            first = min(failed, key=lambda check: (check.version is None, check.version))
            more = f" Later receipts that fail so: {len(failed) - 1}." if failed[1:] else ""
            yield flaw.at(first.version, first.message + more)


def _entropy_digest(content: Json) -> str | None:
    added = (each for each in content["effects"] if each["type"] == "EntropyAdded")
    return next((effect["entropyDigest"] for effect in added), None)


def _has_part(effects: list[Json], digest: str) -> bool | None:
    """Whether some of the effects have that digest. None if there are too many ways to choose.

    Only a game's rules say who sees an effect, so this tries each choice, the fullest first.
    """
    texts = [canonical_json(effect) for effect in effects]
    choices = chain.from_iterable(combinations(texts, size) for size in range(len(texts), -1, -1))
    guesses = (sha256_hex(b"[%b]" % b",".join(part)) for part in islice(choices, _MOST_GUESSES))
    if digest in guesses:
        return True
    return False if 2 ** len(texts) <= _MOST_GUESSES else None


def _is_after(one: str, other: str) -> bool:
    return datetime.fromisoformat(one) > datetime.fromisoformat(other)
