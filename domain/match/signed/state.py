"""What a signed match adds to its outline. All of it is public."""

from collections.abc import Sequence
from enum import StrEnum

from fairtable_proofs.keys import SHARES_IN_A_CHAIN, earlier_share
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


class SigningSeat(Value, frozen=True, omit_defaults=True):
    seated_version: int
    public_key: str | None = None
    anchor: str | None = None
    nonce: str | None = None
    shares_used: int = 0
    """How many of the seat's shares were given or skipped."""
    given_number: int = 0
    given_share: str | None = None
    counted_share: str | None = None
    signed_version: int = 0
    """The version of the seat's last signed entry."""

    @property
    def next_share(self) -> int | None:
        """The number of the next share, or None once the chain is used up."""
        return self.shares_used + 1 if self.shares_used < SHARES_IN_A_CHAIN else None

    def is_next_share(self, share: str) -> bool:
        steps = self.shares_used + 1 - self.given_number
        return earlier_share(share, steps) == (self.given_share or self.anchor)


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
            case ShareAdded(seat, number, share, counts):
                counted = {"counted_share": share} if counts else {}
                return self._with_seat(
                    seat, shares_used=number, given_number=number, given_share=share, **counted
                )
            case ProofAccepted(seat):
                return self._with_seat(seat, signed_version=version)
            case ShareSkipped(seat, number):
                return self._with_seat(seat, shares_used=number)
            case SignerSeated(seat, seated_version):
                return self._seated(seat, SigningSeat(seated_version))
            case fx.SeatFreed(seat):
                return self._seated(seat, None)
            case SeatCommitted(seat, public_key, anchor, nonce):
                return self._with_seat(seat, public_key=public_key, anchor=anchor, nonce=nonce)
            case fx.SeatsRemoved(staying):
                return replace(self, seats=tuple(self.seats[old] for old in staying))
            case SeatsFrozen():
                return replace(self, frozen_version=version)
        return self

    def _with_seat(self, index: int, **changes: object) -> "Signing":
        seat = self.seats[index]
        return self if seat is None else self._seated(index, replace(seat, **changes))

    def _seated(self, index: int, seat: SigningSeat | None) -> "Signing":
        return replace(self, seats=(*self.seats[:index], seat, *self.seats[index + 1 :]))
