"""The effects that only a signed match has. All are public, and none holds a signature."""

from typing import Annotated, Any

from domain.game.vocabulary import Setup
from domain.match.effects import MatchEffect, SeatIndex, TechnicalEffect
from domain.values import doc

ShareNumber = Annotated[int, doc("The share's place in the seat's chain, from 1.")]


class MatchSigned(TechnicalEffect, frozen=True):
    """The match's players may sign their moves, and its draws follow from their shares."""

    def describe(self, setup: Setup[Any]) -> str:
        return "The match is signed."


class SignerSeated(TechnicalEffect, frozen=True):
    """The player who has just sat down will sign her moves."""

    seat: SeatIndex
    seated_version: Annotated[int, doc("This entry's version, from which her keys derive.")]

    def describe(self, setup: Setup[Any]) -> str:
        return f"{setup.name(self.seat)} will sign."


class SeatCommitted(TechnicalEffect, frozen=True):
    """A signer logged her key, and bound herself to a chain of shares."""

    seat: SeatIndex
    seat_public_key: Annotated[str, doc("Her Ed25519 key, in hexadecimal.")]
    share_anchor: Annotated[str, doc("The SHA-256 of her first share.")]
    seat_nonce: Annotated[str | None, doc("The random value from which her keys derive.")]

    def describe(self, setup: Setup[Any]) -> str:
        return f"{setup.name(self.seat)} commits to a key and a chain of shares."


class SeatsFrozen(TechnicalEffect, frozen=True):
    """Every seat is taken and every signer has committed. Only opening shares may follow."""

    def describe(self, setup: Setup[Any]) -> str:
        return "The seats are frozen until the start."


class ProofAccepted(TechnicalEffect, frozen=True):
    """A signer signed this entry's command.

    It names the digest for verifiers that can't tell which of a game's effects are public.
    """

    seat: SeatIndex
    signed_on_version: Annotated[int, doc("The version that she had seen.")]
    signed_on_digest: Annotated[str, doc("That version's public digest.")]

    def describe(self, setup: Setup[Any]) -> str:
        return f"{setup.name(self.seat)} signs on version {self.signed_on_version}."


class ShareAdded(TechnicalEffect, frozen=True):
    """A signer gave the next share of her chain."""

    seat: SeatIndex
    share_number: ShareNumber
    share_value: Annotated[str, doc("The share, in hexadecimal.")]
    share_counts: Annotated[bool, doc("Whether the draws follow from it, from this entry on.")]

    def describe(self, setup: Setup[Any]) -> str:
        return f"{setup.name(self.seat)} gives share {self.share_number}."


class ShareSkipped(TechnicalEffect, frozen=True):
    """A signer's decision ended without her move, so the share that was due is never used."""

    seat: SeatIndex
    share_number: ShareNumber
    share_would_count: Annotated[bool, doc("Whether the draws would have followed from it.")]

    def describe(self, setup: Setup[Any]) -> str:
        return f"Share {self.share_number} of {setup.name(self.seat)} is skipped."


SIGNING_EFFECTS: tuple[type[MatchEffect], ...] = (
    MatchSigned,
    SignerSeated,
    SeatCommitted,
    SeatsFrozen,
    ProofAccepted,
    ShareAdded,
    ShareSkipped,
)
