"""What a receipt says: all that a viewer was told of one entry, in a form that can be signed."""

from datetime import datetime

from fairtable_proofs.values import canonical_json, sha256_hex

from domain.match.effects import EntropyAdded
from domain.match.entry import public_effects
from domain.match.outline import Outline
from domain.match.visible import SeenEntry
from domain.values import Value


class ReceiptClaims(Value, frozen=True):
    match_id: str
    seed_commitment: str
    version: int
    hash: str
    at: datetime
    seat: int | None
    move: str | None
    entropy_digest: str | None
    effects_digest: str
    public_effects_digest: str
    """The same for all viewers, so any receipt can be checked against a record made in mid-match.
    """


def receipt_claims(outline: Outline, seen: SeenEntry, public: bytes = b"") -> ReceiptClaims:
    """What a receipt says of an entry. It names no viewer, so equal views get equal receipts.

    `public` is the entry's `public_effects`, if the viewer sees no others.
    """
    entropy = (effect.entropy_digest for effect in seen.effects if isinstance(effect, EntropyAdded))
    digest = sha256_hex(public or canonical_json(seen.effects))
    return ReceiptClaims(
        match_id=outline.id,
        seed_commitment=outline.opened.seed_commitment,
        version=seen.version,
        hash=seen.hash,
        at=seen.at,
        seat=seen.seat,
        move=seen.move.notation if seen.move is not None else None,
        entropy_digest=next(entropy, None),
        effects_digest=digest,
        public_effects_digest=digest if public else sha256_hex(public_effects(seen.effects)),
    )
