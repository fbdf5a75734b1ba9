"""Who sits where, who is awaited and which share is due, as the public effects have it."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from fairtable_proofs.keys import SHARES_IN_A_CHAIN, earlier_share
from fairtable_proofs.values import Json, is_hex, sha256_hex


class WrongShare(Exception):
    """An entry uses a share that was not due."""


class SigningSeat(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    """A seat's key, and how far its chain of shares is used. The server keeps the same."""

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
        known = self.given_share or self.anchor
        return is_hex(share, size=32) and earlier_share(share, steps) == known

    def committed(self, public_key: str, anchor: str, nonce: str | None) -> "SigningSeat":
        return replace(self, public_key=public_key, anchor=anchor, nonce=nonce)

    def signed(self, version: int) -> "SigningSeat":
        return replace(self, signed_version=version)

    def gave(self, number: int, share: str, counts: bool) -> "SigningSeat":
        counted = share if counts else self.counted_share
        return replace(
            self, shares_used=number, given_number=number, given_share=share, counted_share=counted
        )

    def skipped(self, number: int) -> "SigningSeat":
        return replace(self, shares_used=number)


class Seating:
    """Show it the effects of every entry, from the first."""

    def __init__(self) -> None:
        self.version = 0
        self.is_signed = False
        self.has_started = False
        self.is_over = False
        self.frozen_version: int | None = None
        self.players: dict[int, str] = {}
        self.signers: dict[int, SigningSeat] = {}
        self.waits: dict[int, int] = {}
        """For each awaited seat, the version at which its decision began."""
        self.awaited_version = 0
        """The latest entry that set the waits."""
        self._entropy: list[str] = []

    @property
    def stirred_by(self) -> list[str]:
        """What the draws follow from, besides the seed."""
        if not self.is_signed:
            return self._entropy
        shares = (self.signers[seat].counted_share for seat in sorted(self.signers))
        return [share for share in shares if share]

    def seat_of(self, player_id: str) -> int | None:
        return next((seat for seat, who in self.players.items() if who == player_id), None)

    def owes_commitment(self, seat: int) -> bool:
        return seat in self.signers and not self.signers[seat].public_key and not self.is_over

    def owes_opening_share(self, seat: int) -> bool:
        is_frozen = self.frozen_version is not None and not self.is_over
        return is_frozen and seat in self.signers and not self.signers[seat].shares_used

    def oldest_for_optional_move(self, seat: int) -> int | None:
        """The oldest version that its proof may name. None if the seat can't make one now."""
        if not self.waits or seat in self.waits or seat not in self.signers:
            return None
        return max(self.awaited_version, self.signers[seat].signed_version)

    def follow(self, effects: Sequence[Json]) -> None:
        self.version += 1
        # One decision uses one share. A later share would give away all those before it.
        asked = {*self.waits, *filter(self.owes_opening_share, self.signers)}
        waits_before, spenders = self.waits, []
        for effect in effects:
            if effect["type"] in ("ShareAdded", "ShareSkipped"):
                seat = effect["seat"]
                self._use_share(effect, was_asked=seat in asked and seat not in spenders)
                spenders.append(seat)
            else:
                self._note(effect)
        if any(self.waits.get(seat, -1) == waits_before.get(seat) for seat in spenders):
            raise WrongShare(f"Entry {self.version} uses a share, but ends no decision.")

    def _use_share(self, effect: Json, *, was_asked: bool) -> None:
        seat, is_added = effect["seat"], effect["type"] == "ShareAdded"
        signer = self.signers.get(seat)
        if (
            signer is None
            or not was_asked
            or effect["shareNumber"] != signer.next_share
            or (is_added and not signer.is_next_share(effect["shareValue"]))
        ):
            raise WrongShare(
                f"Entry {self.version} has a share that is not due from seat {seat:d}."
            )
        number = signer.shares_used + 1
        if is_added:
            self.signers[seat] = signer.gave(number, effect["shareValue"], effect["shareCounts"])
        else:
            self.signers[seat] = signer.skipped(number)

    def _note(self, effect: Json) -> None:
        match effect:
            case {"type": "MatchSigned"} if self.version == 1:
                self.is_signed = True
            case {"type": "SeatTaken", "seat": seat, "playerId": player}:
                self.players[seat] = player
            case {"type": "SeatFreed", "seat": seat}:
                self.players.pop(seat, None)
                self.signers.pop(seat, None)
            case {"type": "SeatsRemoved", "seatsStaying": staying} if self.frozen_version is None:
                numbers = {old: new for new, old in enumerate(staying)}
                self.players = {numbers[s]: one for s, one in self.players.items() if s in numbers}
                self.signers = {numbers[s]: one for s, one in self.signers.items() if s in numbers}
            # Seating her again would count her shares from 1, and a second key would replace hers.
            case {"type": "SignerSeated", "seat": seat} if seat not in self.signers:
                self.signers[seat] = SigningSeat(self.version)
            case {"type": "SeatCommitted", "seat": seat} if self.owes_commitment(seat):
                self.signers[seat] = self.signers[seat].committed(
                    effect["seatPublicKey"], effect["shareAnchor"], effect.get("seatNonce")
                )
            case {"type": "SeatsFrozen"}:
                self.frozen_version = self.version
            case {"type": "ProofAccepted", "seat": seat} if seat in self.signers:
                self.signers[seat] = self.signers[seat].signed(self.version)
            case {"type": "EntropyAdded", "entropyDigest": digest}:
                self._entropy.append(digest)
            case {"type": "MatchStarted"}:
                self.has_started = True
            case {"type": "SeatsAwaited", "waits": waits}:
                self.waits = {wait["seat"]: wait["since"] for wait in waits}
                self.awaited_version = self.version
            case {"type": "MatchFinished" | "MatchAbandoned"}:
                self.is_over, self.waits = True, {}


def next_public_digest(previous: str, public_effects: bytes) -> str:
    """Runs over every entry, since a digest of the last alone could be met with an empty entry."""
    return sha256_hex((previous + sha256_hex(public_effects)).encode())
