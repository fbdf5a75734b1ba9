"""The recent versions of a signed match, which its players' proofs are checked against."""

from fairtable_proofs.seating import next_public_digest
from msgspec import UNSET
from msgspec.structs import replace

from domain.match.effects import SeatsAwaited
from domain.match.entry import Entry
from domain.match.outline import Outline
from domain.match.signed.state import Sight, Signing

MOST_ENTRIES_BEHIND = 64
"""How far a proof may lag. It bounds a snapshot, and lets a full table's opening shares cross."""


def sighted(outline: Outline, entry: Entry) -> Outline:
    """Adds an entry to the versions that a proof may name. `outline` is already at its version."""
    body, signing = entry.body, outline.signing
    if signing is None:
        return outline
    digest = next_public_digest(signing.public_digest, entry.public_effects)
    sights = (*signing.sights, Sight(entry.version, entry.link.hash, digest))
    oldest = max(_oldest_needed(outline, signing), entry.version - MOST_ENTRIES_BEHIND)
    sets_waits = SeatsAwaited in map(type, body.effects)
    signing = replace(
        signing,
        last_mover=body.seat if body.move is not None and sets_waits else signing.last_mover,
        awaited_version=entry.version if sets_waits else signing.awaited_version,
        sights=sights[oldest - entry.version - 1 :],
    )
    return replace(outline, signing=signing)


def unsighted(outline: Outline) -> Outline:
    """The outline as it is folded without the match's game."""
    if outline.signing is None:
        return outline
    signing = replace(outline.signing, last_mover=None, sights=(), awaited_version=UNSET)
    return replace(outline, signing=signing)


def _oldest_needed(outline: Outline, signing: Signing) -> int:
    """The oldest version that any proof may still name: the freeze, or a seat's
    last signed entry.
    """
    frozen = signing.frozen_version
    if frozen is None or outline.is_over:
        return outline.version
    signed = [
        signer.signed_version
        for signer, seat in zip(signing.seats, outline.seats, strict=True)
        if signer is not None and not seat.gave_up
    ]
    return max(frozen, min(signed)) if signed else outline.version
