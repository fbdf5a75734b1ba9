"""Checks a record's entries, and that the fields which sum them up say the same."""

import hmac
from collections import Counter
from collections.abc import Mapping

from fairtable_client.proofs.chance import draw
from fairtable_client.proofs.seating import Seating, WrongShare
from fairtable_client.record.findings import Flawed
from fairtable_client.record.players_proofs import PlayersProofs
from fairtable_client.values import MALFORMED, ZEROS, Json, canonical, is_hex, sha256

_ENDINGS = {"MatchFinished": "FINISHED", "MatchAbandoned": "ABANDONED"}


def is_over(record: Json) -> bool:
    return record["status"] in _ENDINGS.values()


class LogCheck:
    """`run` raises `Flawed` at the first finding. `notations` are moves known from receipts."""

    def __init__(self, record: Json, notations: Mapping[int, str]) -> None:
        self._record = record
        self._entries: list[Json] = record["entries"]
        self._part = "body" if record["view"] is None else "seen"
        self._draws_made: Counter[str] = Counter()
        self.seating = Seating()
        self.proofs = PlayersProofs(record, self.seating, notations)

    def run(self) -> None:
        self._check_order()
        self._check_hashes()
        version = 1
        try:
            opened = self._entries[0][self._part]["effects"][0]
            seed = self._committed_seed(opened)
            for version, entry in enumerate(self._entries, start=1):
                self._check_entry(version, entry, seed)
            self._check_summary(opened)
        except WrongShare as error:
            raise Flawed("WRONG_SHARE", version, str(error)) from None
        except MALFORMED:
            message = f"Entry {version} lacks a field, or has the wrong kind of value in one."
            raise Flawed("ENTRY_UNREADABLE", version, message) from None

    def _check_order(self) -> None:
        versions = [entry["version"] for entry in self._entries]
        for due, found in enumerate(versions, start=1):
            if found < due:
                raise Flawed("ENTRY_EXTRA", found, f"Entry {found} is one too many.")
            if found > due and due in versions:
                message = f"Entry {found} stands where entry {due} belongs."
                raise Flawed("ENTRY_OUT_OF_ORDER", due, message)
            if found > due:
                raise Flawed("ENTRY_MISSING", due, f"Entry {due} is missing.")
        if (due := len(versions) + 1) <= max(self._record["version"], 1):
            raise Flawed("ENTRY_MISSING", due, f"The entries from {due} on are missing.")

    def _check_hashes(self) -> None:
        previous = ZEROS
        for version, entry in enumerate(self._entries, start=1):
            link = [self._record["matchId"], version, entry["previous"], entry["digest"]]
            if entry["hash"] != sha256(canonical(link)):
                raise Flawed("ENTRY_CHANGED", version, f"Entry {version} has a false hash.")
            if entry["previous"] != previous:
                message = f"Entry {version} was built on another entry than the one before it."
                raise Flawed("CHAIN_BROKEN", max(version - 1, 1), message)
            previous = entry["hash"]

    def _committed_seed(self, opened: Json) -> bytes | None:
        """None before the end."""
        if sha256(canonical(self._record["edition"])) != opened["editionHash"]:
            raise Flawed("WRONG_EDITION", 1, "The edition is not the one that entry 1 names.")
        seed = self._record["seed"]
        if self._part == "seen":
            return None
        if not is_hex(seed, size=32):
            raise Flawed("SEED_MISSING", 1, "The match is over, but the record has no seed.")
        if sha256(bytes.fromhex(seed)) != opened["seedCommitment"]:
            raise Flawed("WRONG_SEED", 1, "The seed is not the one that entry 1 commits to.")
        return bytes.fromhex(seed)

    def _check_entry(self, version: int, entry: Json, seed: bytes | None) -> None:
        content = entry[self._part]
        if self.seating.is_over:
            raise Flawed("ENTRY_EXTRA", version, f"Entry {version} follows the end of the match.")
        if entry["body"] is not None and entry["seen"] is not None:
            message = f"Entry {version} has both a `body` and a `seen`. Expected only one."
            raise Flawed("WRONG_SUMMARY", version, message)
        if seed is not None:
            salt = hmac.digest(seed, f"salt:{version}".encode(), "sha256")
            if entry["digest"] != sha256(salt + canonical(content)):
                raise Flawed("ENTRY_CHANGED", version, f"Entry {version} doesn't give its digest.")
        self.proofs.check(version, content)
        self.seating.follow(content["effects"])
        if seed is not None:
            for logged in content["draws"]:
                self._check_draw(version, logged, seed)

    def _check_draw(self, version: int, logged: Json, seed: bytes) -> None:
        counter = logged["counter"]
        n = self._draws_made[counter]
        self._draws_made[counter] += 1
        due = draw(seed, self.seating.stirred_by, counter, n, logged["bound"])
        is_next = counter in ("MAIN", "OPTIONAL") and logged["n"] == n
        if not is_next or due is None or logged["value"] != due:
            message = f"Entry {version} has a draw that doesn't follow from the seed."
            raise Flawed("WRONG_DRAW", version, message)

    def _check_summary(self, opened: Json) -> None:
        record, last = self._record, len(self._entries)
        effects = self._entries[-1][self._part]["effects"]
        ending = next((effect for effect in effects if effect["type"] in _ENDINGS), None)
        if is_over(record) and ending is None:
            message = f"The end is cut off: the match is over, but entry {last} ends nothing."
            raise Flawed("ENTRY_MISSING", last + 1, message)
        shows_seed = record["seed"] is not None
        if not is_over(record) == shows_seed == (self._part == "body"):
            message = (
                "A record shows the seed and whole entries if its match is over, and only then."
            )
            raise Flawed("WRONG_SUMMARY", None, message)
        running = "PLAYING" if self.seating.has_started else "WAITING"
        summaries = [
            *((name, 1, opened[name]) for name in ("gameId", "rulesVersion", "seedCommitment")),
            ("version", last, last),
            ("status", last, _ENDINGS[ending["type"]] if ending else running),
            ("standings", last, ending.get("standings", []) if ending else []),
        ]
        for name, version, due in summaries:
            if record[name] != due:
                message = f"The record's `{name}` is not what its entries give."
                raise Flawed("WRONG_SUMMARY", version, message)
        if self.seating.is_signed and record["format"] < 2:
            raise Flawed("WRONG_SUMMARY", None, "A signed match needs format 2.")
