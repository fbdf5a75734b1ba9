"""What a signed match adds to its outline. All of it is public."""

from collections.abc import Callable, Sequence
from enum import StrEnum

from fairtable_proofs.seating import SigningSeat
from fairtable_proofs.values import ZEROS
from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from domain.match import effects as fx
from domain.match.signed.effects import (
    ProofAccepted,
    SeatCommitted,
    SeatsFrozen,
    ShareAdded,
    ShareSkipped,
    SignerSeated,
)
from domain.values import Value


class OpeningStep(StrEnum):
    """What a signed match needs from a seat before it can start.

    COMMIT: call `commitSeat`. REVEAL: call `addShare`.
    """

    COMMIT = "COMMIT"
    REVEAL = "REVEAL"


class Sight(Value, frozen=True, array_like=True):
    """One version of a match, as a signature names it."""

    version: int
    hash: str
    public_digest: str


class Signing(Value, frozen=True):
    seats: tuple[SigningSeat | None, ...]
    """None for a seat that is free, or plays unsigned."""
    frozen_version: int | None = None
    last_mover: int | None = None
    sights: tuple[Sight, ...] = ()
    """The versions that a proof may still name, oldest first. Only `Match` keeps them."""
    awaited_version: int | UnsetType = UNSET
    """The latest entry that set the waits, as each ordinary move does. Only `Match` keeps it."""

    @property
    def signers(self) -> dict[int, SigningSeat]:
        return {index: seat for index, seat in enumerate(self.seats) if seat is not None}

    @property
    def counted_shares(self) -> list[str]:
        """What the draws follow from, in the place of entropy."""
        return [seat.counted_share for seat in self.seats if seat and seat.counted_share]

    @property
    def public_digest(self) -> str:
        return self.sights[-1].public_digest if self.sights else ZEROS

    def share_counts(self, seat: int, awaited: Sequence[int]) -> bool:
        """Whether a share changes the draws: not if the seat's own last move left it alone to
        decide.

        Otherwise each step that she may skip would draw afresh. The clock's move for the seat is no
        exception, or a timeout would offer a third outcome.
        """
        return self.last_mover != seat or list(awaited) != [seat]

    def opening_step(self, index: int) -> OpeningStep | None:
        seat = self.seats[index]
        if seat is None or seat.shares_used:
            return None
        if seat.public_key is None:
            return OpeningStep.COMMIT
        return None if self.frozen_version is None else OpeningStep.REVEAL

    def after_effect(self, effect: fx.MatchEffect, version: int) -> "Signing":
        """The state after an effect. `version` is that of the entry which holds it."""
        match effect:
            case ProofAccepted():
                return self._changed(effect.seat, SigningSeat.signed, version)
            case ShareAdded():
                share = effect.share_number, effect.share_value, effect.share_counts
                return self._changed(effect.seat, SigningSeat.gave, *share)
            case ShareSkipped(seat, number):
                return self._changed(seat, SigningSeat.skipped, number)
            case SignerSeated(seat, seated_version):
                return self._seated(seat, SigningSeat(seated_version))
            case fx.SeatFreed(seat):
                return self._seated(seat, None)
            case SeatCommitted(seat, public_key, anchor, nonce):
                return self._changed(seat, SigningSeat.committed, public_key, anchor, nonce)
            case fx.SeatsRemoved(staying):
                return replace(self, seats=tuple(self.seats[old] for old in staying))
            case SeatsFrozen():
                return replace(self, frozen_version=version)
        return self

    def _changed(self, index: int, change: Callable[..., SigningSeat], *given: object) -> "Signing":
        seat = self.seats[index]
        return self if seat is None else self._seated(index, change(seat, *given))

    def _seated(self, index: int, seat: SigningSeat | None) -> "Signing":
        return replace(self, seats=(*self.seats[:index], seat, *self.seats[index + 1 :]))
