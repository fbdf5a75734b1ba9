"""Checks a record against its players' keys, where the audit can't."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from domain.audit import Finding, Flaw
from domain.match.commands import Actor
from domain.match.effects import PlayerResigned
from domain.match.outline import Outline
from domain.match.signed.effects import ProofAccepted, ShareAdded, ShareSkipped
from domain.match.signed.sights import public_effects
from domain.match.signed.signatures import (
    NOTHING_SEEN,
    Action,
    Sight,
    Statement,
    is_hex,
    next_public_digest,
)
from domain.match.visible import SeenEntry
from domain.record.scenes import Scene


class SeatKey(NamedTuple):
    """A key that a player says is hers. Without `seat`, any seat may have it."""

    seat: int | None
    public_key: str

    def seats_in(self, outline: Outline) -> list[int]:
        signers = outline.signing.signers if outline.signing else {}
        holders = (seat for seat, signer in signers.items() if signer.public_key == self.public_key)
        return [seat for seat in holders if self.seat in (None, seat)]


def check_seat_keys(outline: Outline, pinned: Sequence[SeatKey]) -> Iterator[Finding]:
    for key in pinned:
        if not key.seats_in(outline):
            who = "No seat has" if key.seat is None else f"Seat {key.seat} does not have"
            yield Flaw.WRONG_SEAT_KEY.at(
                None,
                f"{who} the key {key.public_key} in this record. If that was her key in this "
                "match, someone else played in her name.",
            )


def check_seen_proofs(scenes: Sequence[Scene], shown: Sequence[int]) -> Iterator[Finding]:
    """Before the end: every share, and the signatures of the seats that are `shown`."""
    sights: dict[int, Sight] = {}
    digest, before = NOTHING_SEEN, scenes[0].match.outline
    for seen, match in scenes if before.signing else ():
        yield from _false_shares(before, seen)
        is_signed = seen.seat not in shown or _is_signed_as_due(before, seen, sights)
        if not is_signed or not _is_on_this_history(seen, sights):
            message = f"Entry {seen.version} lacks seat {seen.seat}'s signature on this history."
            yield Flaw.BAD_PLAYER_SIGNATURE.at(seen.version, message)
        digest, before = next_public_digest(digest, public_effects(seen.effects)), match.outline
        sights[seen.version] = Sight(seen.version, seen.hash, digest)


def _false_shares(before: Outline, seen: SeenEntry) -> Iterator[Finding]:
    for effect in seen.effects:
        if isinstance(effect, ShareAdded | ShareSkipped) and not _is_next(before, effect):
            message = f"Entry {seen.version} has a share that is not seat {effect.seat}'s next."
            yield Flaw.WRONG_SHARE.at(seen.version, message)


def _is_next(before: Outline, effect: ShareAdded | ShareSkipped) -> bool:
    signer = before.signer(effect.seat)
    if signer is None or effect.share_number != signer.next_share:
        return False
    if isinstance(effect, ShareSkipped):
        return True
    return is_hex(effect.share_value, size=32) and signer.is_next_share(effect.share_value)


def _is_on_this_history(seen: SeenEntry, sights: dict[int, Sight]) -> bool:
    for effect in seen.effects:
        if isinstance(effect, ProofAccepted):
            sight = sights.get(effect.signed_on_version)
            return sight is not None and sight.public_digest == effect.signed_on_digest
    return True


def _is_signed_as_due(before: Outline, seen: SeenEntry, sights: dict[int, Sight]) -> bool:
    seat, proof = seen.seat or 0, seen.proof
    signer = before.signer(seat)
    shares = (effect.share_value for effect in seen.effects if isinstance(effect, ShareAdded))
    share = next(shares, None)
    if not proof:
        return signer is None or seen.by is not Actor.PLAYER or seen.move is None
    if signer is None or proof.share != share or proof.seen_version not in sights:
        return False
    action, notation = Action.ADD_SHARE, None
    if seen.move is not None:
        action, notation = Action.PLAY, seen.move.notation
    elif any(isinstance(effect, PlayerResigned) for effect in seen.effects):
        action = Action.RESIGN
    statement = Statement(before.id, seat, action, notation, share, sights[proof.seen_version])
    return statement.is_signed(signer.public_key or "", proof.signature)
