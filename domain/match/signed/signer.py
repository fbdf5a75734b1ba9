"""The reference for a client's part in a signed match.

It takes no summary from the server. Her seat, her turn, her next share and the public digest all
follow from the entries that she was shown, so a signature on a false history is of no use to him.
"""

import secrets
from collections.abc import Sequence

import msgspec

from domain.match import commands as cmd
from domain.match import effects as fx
from domain.match.entry import read_shared_effects
from domain.match.signed.effects import SeatCommitted, ShareAdded, ShareSkipped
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
        self._keys: SeatKeys | None = None
        self._alarm: Alarm | None = None

    @property
    def version(self) -> int:
        return len(self._sights)

    @property
    def opening_step(self) -> OpeningStep | None:
        return None if self._seat is None else self._signing.opening_step(self._seat)

    def witness(self, version: int, entry_hash: str, public_effects: bytes) -> None:
        """Takes the next entry, or one that she has seen. After an alarm she signs nothing more."""
        if not 0 < version <= self.version + 1:
            raise ValueError(f"Entry {self.version + 1} comes next, not entry {version}.")
        previous = self._sights[version - 2].public_digest if version > 1 else NOTHING_SEEN
        sight = Sight(version, entry_hash, next_public_digest(previous, public_effects))
        if version > self.version:
            self._sights.append(sight)
            effects = read_shared_effects(_effects_in(public_effects))
            self._check_shares_used(effects)
            for effect in effects:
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
        return self._prove(Action.ADD_SHARE)

    def move(self, notation: str) -> cmd.SeatProof:
        self._require(self._seat in self._awaited, "a move")
        return self._prove(Action.PLAY, notation)

    def resign(self) -> cmd.SeatProof:
        self._require(bool(self._awaited), "a resignation")
        return self._prove(Action.RESIGN)

    def _note(self, effect: fx.MatchEffect) -> None:
        match effect:
            case fx.MatchOpened():
                self._seed_commitment = effect.seed_commitment
                self._signing = Signing((None,) * effect.seat_count)
            case fx.SeatTaken(seat, self._player):
                self._seat, self._commitment, self._keys = seat, None, None
            case fx.SeatFreed(self._seat):
                self._seat = None
            case fx.SeatsAwaited(waits):
                self._awaited = {wait.seat for wait in waits}
            case fx.MatchFinished() | fx.MatchAbandoned():
                self._seat, self._awaited = None, set()
        self._signing = self._signing.after_effect(effect, self.version)
        if isinstance(effect, SeatCommitted) and effect.seat == self._seat:
            self._check_commitment(effect)

    def _check_shares_used(self, effects: Sequence[fx.MatchEffect]) -> None:
        """One decision uses one share. A later share would give away all those before it."""
        shares = (effect for effect in effects if isinstance(effect, ShareAdded | ShareSkipped))
        used = [share.share_number for share in shares if share.seat == self._seat]
        was_asked = self._seat in self._awaited or self.opening_step is OpeningStep.REVEAL
        if used and not (was_asked and self._own and used == [self._own.next_share]):
            self._alarm = Alarm(f"Entry {self.version} uses a share of hers that was not due.")

    def _check_commitment(self, logged: SeatCommitted) -> None:
        keys = self._keys = self._keys_for(logged.seat_nonce)
        sent = self._commitment
        if (logged.seat_public_key, logged.share_anchor) != (keys.public_key, keys.anchor):
            self._alarm = Alarm("The key or the anchor of her seat is not from her secret.")
        elif sent is not None and logged.seat_nonce != sent.nonce:
            self._alarm = Alarm("The server logged another commitment than the one that she sent.")

    def _require(self, is_asked: bool, what: str) -> None:
        if self._alarm:
            raise self._alarm
        if not is_asked:
            raise Alarm(f"The log does not ask her for {what}.")

    def _prove(self, action: Action, notation: str | None = None) -> cmd.SeatProof:
        if self._seat is None or self._own is None or self._keys is None:
            raise Alarm("The log has her seat as unsigned.")
        number = None if action is Action.RESIGN else self._own.next_share
        share, seen = None if number is None else self._keys.share(number), self._sights[-1]
        statement = Statement(self._match_id, self._seat, action, notation, share, seen)
        return cmd.SeatProof(seen.version, self._keys.sign(statement), share)

    @property
    def _own(self) -> SigningSeat | None:
        return None if self._seat is None else self._signing.seats[self._seat]

    def _keys_for(self, nonce: str | None) -> SeatKeys:
        if self._own is None:
            raise Alarm("The log has her seat as unsigned.")
        seated = self._own.seated_version
        return self._secret.seat_keys(self._match_id, self._seed_commitment, seated, nonce)
