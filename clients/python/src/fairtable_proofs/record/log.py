"""Checks a record's entries: their chain, seed, draws and times, and the players' proofs."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from fairtable_proofs.chain import body_digest, check_chain
from fairtable_proofs.chance import chance_key, draw, salt
from fairtable_proofs.findings import Finding, Flaw, Flawed
from fairtable_proofs.record.players_proofs import PlayersProofs
from fairtable_proofs.record.summary import false_summaries
from fairtable_proofs.record.timing import TimingCheck
from fairtable_proofs.seating import Seating, WrongShare
from fairtable_proofs.values import MALFORMED, Json, canonical_json, is_hex, sha256_hex


class _Link(NamedTuple):
    version: int
    previous: str
    digest: str
    hash: str
    body: bytes = b""


class _Seed(bytes):
    def salt(self, version: int) -> bytes:
        return salt(self, version)


class LogCheck:
    """Before the end, a record doesn't spell its moves, nor say which effects are public.

    `notations` and `public_effects` give those by version, as far as the caller knows them.
    """

    def __init__(
        self,
        record: Json,
        notations: Mapping[int, str],
        public_effects: Mapping[int, bytes] | None = None,
    ) -> None:
        self._record = record
        self._entries: list[Json] = record["entries"]
        self._part = "body" if record["view"] is None else "seen"
        self._draws_made: Counter[str] = Counter()
        self.seating = Seating()
        self._timing = TimingCheck(self.seating)
        self.proofs = PlayersProofs(record, self.seating, notations, public_effects or {})

    def findings(self) -> list[Finding]:
        """It stops at the first flawed entry, since all that follows rests on that."""
        record, version = self._record, 1
        links = [_Link(e["version"], e["previous"], e["digest"], e["hash"]) for e in self._entries]
        if broken := check_chain(record["matchId"], links, None, record["version"]):
            return sorted(broken, key=lambda finding: finding.version or 0)
        try:
            seed = self._committed_seed(self._entries[0][self._part]["effects"][0])
            for version, entry in enumerate(self._entries, start=1):
                self._check_entry(version, entry, seed)
            return list(false_summaries(record))
        except Flawed as flawed:
            return [flawed.finding]
        except WrongShare as error:
            return [Flaw.WRONG_SHARE.at(version, str(error))]
        except (*MALFORMED, OverflowError):
            message = f"Entry {version} lacks a field, or has the wrong kind of value in one."
            return [Flaw.ENTRY_UNREADABLE.at(version, message)]

    def _committed_seed(self, opened: Json) -> _Seed | None:
        """None before the end."""
        if sha256_hex(canonical_json(self._record["edition"])) != opened["editionHash"]:
            raise Flawed(Flaw.WRONG_EDITION, 1, "The edition is not the one that entry 1 names.")
        if self._part == "seen":
            return None
        if not is_hex(self._record["seed"], size=32):
            raise Flawed(Flaw.SEED_MISSING, 1, "The match is over, but the record has no seed.")
        seed = _Seed.fromhex(self._record["seed"])
        if sha256_hex(seed) != opened["seedCommitment"]:
            raise Flawed(Flaw.WRONG_SEED, 1, "The seed is not the one that entry 1 commits to.")
        return seed

    def _check_entry(self, version: int, entry: Json, seed: _Seed | None) -> None:
        content = entry[self._part]
        if self.seating.is_over:
            message = f"Entry {version} follows the end of the match."
            raise Flawed(Flaw.ENTRY_EXTRA, version, message)
        if seed and entry["digest"] != body_digest(seed, version, canonical_json(content)):
            raise Flawed(Flaw.ENTRY_CHANGED, version, f"Entry {version} doesn't give its digest.")
        self.proofs.check(version, content)
        if seed:
            self._timing.check_timeout(version, content)
            self._timing.check_blame(version, content)
        self.seating.follow(content["effects"])
        if seed:
            self._timing.check_banks(version, content)
            for logged in content["draws"]:
                self._check_draw(version, logged, seed)

    def _check_draw(self, version: int, logged: Json, seed: bytes) -> None:
        counter = logged["counter"]
        n = self._draws_made[counter]
        self._draws_made[counter] += 1
        due = draw(chance_key(seed, self.seating.stirred_by), counter, n, logged["bound"])
        if counter not in ("MAIN", "OPTIONAL") or (logged["n"], logged["value"]) != (n, due):
            message = f"Entry {version} has a draw that doesn't follow from the seed."
            raise Flawed(Flaw.WRONG_DRAW, version, message)
