"""The record: one signed JSON document that holds all that is needed to check a match."""

from datetime import datetime
from typing import Annotated, Any, Generic, Literal

import msgspec
from fairtable_proofs.jws import RECORD_TYPE
from fairtable_proofs.record.mending import digest_of
from fairtable_proofs.values import canonical_json
from msgspec import UNSET, UnsetType

from domain.match.chain import Link, match_stream
from domain.match.commands import Actor, SeatProof
from domain.match.effects import Standing
from domain.match.entry import EffectT, MoveT
from domain.match.outline import MatchStatus
from domain.record.annexes import Dispute, LateMove, Look, Restore, Ruling, Verdict
from domain.values import Value, doc
from domain.values.personal_text import PersonalText
from domain.values.signing import PublicKey, SigningKey

JsonObject = dict[str, Any]
"""A game's own data, left untyped so that a record opens whichever games are installed."""


class SeenBody(Value, Generic[MoveT, EffectT], frozen=True):
    """What one viewer may know of an entry while the match goes on."""

    at: datetime
    by: Actor
    seat: int | None
    move: MoveT | None
    text: PersonalText | None
    effects: tuple[EffectT, ...]
    proof: SeatProof | msgspec.UnsetType = msgspec.UNSET


class RecordEntry(Value, frozen=True):
    """One link of the chain."""

    version: Annotated[int, doc("Its place in the log, from 1.")]
    previous: Annotated[str, doc("The hash of the entry before; 64 zeros for entry 1.")]
    digest: Annotated[str, doc("The SHA-256 of the entry's salt and body.")]
    hash: Annotated[str, doc("The SHA-256 of match id, version, previous hash and digest.")]
    body: Annotated[JsonObject | None, doc("The whole entry; null until the match is over.")]
    seen: Annotated[JsonObject | None, doc("What the viewer may see; null once it is over.")]


class RecordView(Value, frozen=True):
    """The viewer for whom an unfinished match was exported, and the table that she sees now."""

    seat: Annotated[int | None, doc("The viewer's seat; null for a spectator or a referee.")]
    sees_all: Annotated[bool, doc("Whether the viewer is a referee who sees every secret.")]
    table: Annotated[JsonObject | None, doc("The table after the last entry, once play began.")]


class Record(Value, frozen=True, kw_only=True, tag_field="type", tag="fairtable-record"):
    """One match, signed by the server that hosted it."""

    format: Annotated[Literal[1, 2, 3], doc("The lowest format that can hold this record.")]
    exported_at: Annotated[datetime, doc("When the server wrote this record.")]
    match_id: Annotated[str, doc("The id of the match.")]
    game_id: Annotated[str, doc("The id of the game.")]
    rules_version: Annotated[int, doc("The version of the game's rules.")]
    status: Annotated[MatchStatus, doc("Where the match stood.")]
    version: Annotated[int, doc("The version of the last entry.")]
    seed_commitment: Annotated[str, doc("The SHA-256 of the seed.")]
    seed: Annotated[str | None, doc("The seed in hexadecimal; null until the match is over.")]
    standings: Annotated[tuple[Standing, ...], doc("Empty unless the match is finished.")]
    disputes: Annotated[tuple[Dispute, ...], doc("Every dispute, with its ruling.")]
    voiding: Annotated[Ruling, doc("A voiding without a dispute, if any.")] | UnsetType = UNSET
    looks: Annotated[tuple[Look, ...], doc("Referees' looks at the unfinished match's secrets.")]
    late_moves: (
        Annotated[tuple[LateMove, ...], doc("Moves that came after a timeout, if any.")] | UnsetType
    ) = UNSET
    damaged: (
        Annotated[tuple[str, ...], doc("Fields that lack something which the server can't read.")]
        | UnsetType
    ) = UNSET
    restores: Annotated[tuple[Restore, ...], doc("Restores that may have touched the match.")]
    view: Annotated[RecordView | None, doc("Null once the match is over.")]
    edition: Annotated[JsonObject, doc("The board and cards that it was played with.")]
    entries: Annotated[tuple[RecordEntry, ...], doc("The log, oldest first.")]
    keys: Annotated[tuple[PublicKey, ...], doc("Every public key that the server has used.")]
    signature: Annotated[str, doc("A compact JWS on the digest of all other fields.")]

    @property
    def is_over(self) -> bool:
        return self.status in (MatchStatus.FINISHED, MatchStatus.ABANDONED)

    @property
    def is_voided(self) -> bool:
        rulings = (self.voiding, *(dispute.ruling for dispute in self.disputes))
        return any(ruling and ruling.verdict is Verdict.VOIDED for ruling in rulings)

    def link(self, entry: RecordEntry) -> Link:
        return Link(
            stream=match_stream(self.match_id),
            version=entry.version,
            previous=entry.previous,
            digest=entry.digest,
            hash=entry.hash,
            body=msgspec.Raw(canonical_json(entry.body)),
        )

    def links(self) -> list[Link]:
        return [self.link(entry) for entry in self.entries]

    def fields(self) -> JsonObject:
        """The record as plain JSON values, which is what `fairtable_proofs` checks."""
        fields: JsonObject = msgspec.json.decode(self.to_json())
        return fields

    def signed_by(self, key: SigningKey) -> "Record":
        claims = {"matchId": self.match_id, "recordDigest": digest_of(msgspec.to_builtins(self))}
        return msgspec.structs.replace(self, signature=key.sign(RECORD_TYPE, claims))

    def to_json(self) -> bytes:
        """Compact, with the summary ahead of the entries."""
        return msgspec.json.encode(self)
