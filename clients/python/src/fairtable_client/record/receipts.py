"""Holds a player's receipts against a record."""

from collections.abc import Mapping
from datetime import datetime
from itertools import chain, combinations, islice

from fairtable_client.proofs.jws import RECEIPT_TYPE, Jws
from fairtable_client.record.findings import Outcome, ReceiptCheck
from fairtable_client.record.log import is_over
from fairtable_client.values import MALFORMED, Json, canonical, sha256

_MOST_GUESSES = 2**12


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
            return ReceiptCheck(None, "INVALID")
        if jws.kid not in self._keys:
            return ReceiptCheck(version, "UNKNOWN_KEY")
        is_genuine = jws.is_signed_by(self._keys[jws.kid], RECEIPT_TYPE)
        if not is_genuine or jws.claims.get("matchId") != self._record["matchId"]:
            return ReceiptCheck(version, "INVALID")
        try:
            return ReceiptCheck(version, self._judge(jws.claims))
        except MALFORMED:
            return ReceiptCheck(version, "CONTRADICTED")

    def _judge(self, told: Json) -> Outcome:
        entry = self._entries.get(told["version"])
        if entry is not None and entry["hash"] == told["hash"]:
            return self._judge_content(told, entry["body"] or entry["seen"])
        is_running = not is_over(self._record)
        if entry is None and is_running and _is_after(told["at"], self._record["exportedAt"]):
            return "NEWER_THAN_RECORD"
        return "LOST_IN_RESTORE" if self._fits_a_restore(told) else "CONTRADICTED"

    def _judge_content(self, told: Json, content: Json) -> Outcome:
        effects, is_whole = content["effects"], self._record["view"] is None
        entropy = (each["entropyDigest"] for each in effects if each["type"] == "EntropyAdded")
        move = content["command"].get("notation") if is_whole else told["move"]
        has_public = _has_part(effects, told["publicEffectsDigest"])
        has_seen = _has_part(effects, told["effectsDigest"])
        if (
            told["seedCommitment"] != self._record["seedCommitment"]
            or datetime.fromisoformat(told["at"]) != datetime.fromisoformat(content["at"])
            or told["seat"] != content["seat"]
            or told["entropyDigest"] != next(entropy, None)
            or told["move"] not in (None, move)
            or has_public is False
            or (is_whole and has_seen is False)
        ):
            return "CONTRADICTED"
        if told["move"] and self.notations.setdefault(told["version"], move) != move:
            return "CONTRADICTED"
        is_move_checked = is_whole or told["move"] is None
        return "CONFIRMED" if has_public and has_seen and is_move_checked else "HASH_CONFIRMED"

    def _fits_a_restore(self, told: Json) -> bool:
        """The entry must be later than the backup, and whatever replaced it later still."""
        lost = told["version"] if told["seedCommitment"] == self._record["seedCommitment"] else 1
        replaced = self._entries.get(lost)
        if replaced and not _is_after((replaced["body"] or replaced["seen"])["at"], told["at"]):
            return False
        return any(
            _is_after(restore["at"], told["at"]) and lost > (restore["version"] or 0)
            for restore in self._record["restores"]
        )


def _has_part(effects: list[Json], digest: str) -> bool | None:
    """Whether some of the effects have that digest. None if there are too many ways to choose.

    Only a game's rules say who sees an effect, so this tries each choice, the fullest first.
    """
    texts = [canonical(effect) for effect in effects]
    choices = chain.from_iterable(combinations(texts, size) for size in range(len(texts), -1, -1))
    if any(sha256(b"[%b]" % b",".join(part)) == digest for part in islice(choices, _MOST_GUESSES)):
        return True
    return False if 2 ** len(texts) <= _MOST_GUESSES else None


def _is_after(one: str, other: str) -> bool:
    return datetime.fromisoformat(one) > datetime.fromisoformat(other)
