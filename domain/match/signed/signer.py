"""The reference for a client's part in a signed match.

It takes no summary from the server. Her seat, her turn, her next share and the public digest all
follow from the entries that she was shown, so a signature on a false history is of no use to him.
"""

import secrets
from functools import cached_property

import msgspec

from domain.match import commands as cmd
from domain.match import effects as fx
from domain.match.entry import read_shared_effects
from domain.match.signed.effects import SeatCommitted
from domain.match.signed.keys import NONCE_BYTES, SeatKeys, Secret
from domain.match.signed.signatures import (
    NOTHING_SEEN,
    Action,
    Sight,
    Statement,
    next_public_digest,
)
from domain.match.signed.state import OpeningStep, Signing, SigningSeat

_effects_in = msgspec.json.Decoder(list[msgspec.Raw]).decode


class Alarm(Exception):
    """The server contradicted itself, or asked for what the log does not. Nothing was signed."""


class Signer:
    """One player in one match. Show it every entry from the first, on a new device too."""

    def __init__(self, secret: Secret, match_id: str, player: str) -> None:
        self._secret = secret
        self._match_id = match_id
        self._player = player
        self._sights: list[Sight] = []
        self._seed_commitment = ""
        self._signing = Signing(())
        self._seat: int | None = None
        self._awaited: set[int] = set()
        self._commitment: cmd.CommitSeat | None = None
        self._alarm: Alarm | None = None

    @property
    def version(self) -> int:
        return len(self._sights)

    @property
    def opening_step(self) -> OpeningStep | None:
        signs = self._seat is not None and self._signing.seats
        return self._signing.opening_step(self._seat or 0) if signs else None

    def witness(self, version: int, entry_hash: str, public_effects: bytes) -> None:
        """Takes the next entry, or one that she has seen. After an alarm she signs nothing more."""
        if not 0 < version <= self.version + 1:
            raise ValueError(f"Entry {self.version + 1} comes next, not entry {version}.")
        previous = self._sights[version - 2].public_digest if version > 1 else NOTHING_SEEN
        sight = Sight(version, entry_hash, next_public_digest(previous, public_effects))
        if version > self.version:
            self._sights.append(sight)
            for effect in read_shared_effects(_effects_in(public_effects)):
                self._note(effect)
        elif sight != self._sights[version - 1]:
            self._alarm = Alarm(f"Entry {version} is not the one that the server showed before.")
        if self._alarm:
            raise self._alarm

    def commit(self, nonce: str | None = None) -> cmd.CommitSeat:
        """Leave `nonce` out, unless the match must come out the same each time."""
        self._require(self.opening_step is OpeningStep.COMMIT, "a commitment")
        if self._commitment is None:
            nonce = nonce or secrets.token_hex(NONCE_BYTES)
            keys = self._keys_for(nonce)
            self._commitment = cmd.CommitSeat(keys.public_key, keys.anchor, nonce)
        return self._commitment

    def reveal(self) -> cmd.SeatProof:
        self._require(self.opening_step is OpeningStep.REVEAL, "an opening share")
        return self._prove(Action.ADD_SHARE, None, self._own.next_share)

    def move(self, notation: str) -> cmd.SeatProof:
        self._require(self._seat in self._awaited, "a move")
        return self._prove(Action.PLAY, notation, self._own.next_share)

    def resign(self) -> cmd.SeatProof:
        self._require(bool(self._awaited), "a resignation")
        return self._prove(Action.RESIGN, None, None)

    def _note(self, effect: fx.MatchEffect) -> None:
        match effect:
            case fx.MatchOpened():
                self._seed_commitment = effect.seed_commitment
                self._signing = Signing((None,) * effect.seat_count)
            case fx.SeatTaken(seat, self._player):
                self._seat, self._commitment = seat, None
                vars(self).pop("_keys", None)
            case fx.SeatFreed(self._seat):
                self._seat = None
            case fx.SeatsAwaited(waits):
                self._awaited = {wait.seat for wait in waits}
            case fx.MatchFinished() | fx.MatchAbandoned():
                self._seat, self._awaited = None, set()
        self._signing = self._signing.after_effect(effect, self.version)
        if isinstance(effect, SeatCommitted) and effect.seat == self._seat:
            self._check_commitment(effect)

    def _check_commitment(self, logged: SeatCommitted) -> None:
        keys, sent = self._keys, self._commitment
        if (logged.seat_public_key, logged.share_anchor) != (keys.public_key, keys.anchor):
            self._alarm = Alarm("The key or the anchor of her seat is not from her secret.")
        elif sent is not None and logged.seat_nonce != sent.nonce:
            self._alarm = Alarm("The server logged another commitment than the one that she sent.")

    def _require(self, is_asked: bool, what: str) -> None:
        if self._alarm:
            raise self._alarm
        if not is_asked:
            raise Alarm(f"The log does not ask her for {what}.")

    def _prove(self, action: Action, notation: str | None, number: int | None) -> cmd.SeatProof:
        share, seen = number and self._keys.share(number), self._sights[-1]
        statement = Statement(
            self._match_id, self._seat or 0, action, notation, share or None, seen
        )
        return cmd.SeatProof(seen.version, self._keys.sign(statement), statement.share)

    @property
    def _own(self) -> SigningSeat:
        own = None if self._seat is None else self._signing.seats[self._seat]
        if own is None:
            raise Alarm("The log has her seat as unsigned.")
        return own

    @cached_property
    def _keys(self) -> SeatKeys:
        return self._keys_for(self._own.nonce)

    def _keys_for(self, nonce: str | None) -> SeatKeys:
        seated = self._own.seated_version
        return self._secret.seat_keys(self._match_id, self._seed_commitment, seated, nonce)
