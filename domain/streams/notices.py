"""A notice says that something happened. It derives from one event, and holds only public facts."""

import re
from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum
from typing import Annotated, NamedTuple
from uuid import UUID

from fairtable_proofs.values import canonical_json, sha256_hex

from domain.match.chain import Link
from domain.match.effects import Standing
from domain.match.outline import Outline
from domain.streams.topics import encode_event
from domain.values import Value, doc
from domain.values.events import Event
from domain.values.shown import Id

_CURSOR = re.compile(r"([0-9]{1,15})\.([0-9]{1,3})\.([0-9a-f]{16})")


class NoticeKind(StrEnum):
    """What a notice tells of. Later releases may add kinds."""

    # One event's notices come in this order, and cursors depend on it. Add new kinds at the end.
    SEAT_OFFERED = "SEAT_OFFERED"
    SEAT_DECLINED = "SEAT_DECLINED"
    SEAT_LOST = "SEAT_LOST"
    MATCH_STARTED = "MATCH_STARTED"
    TURN_BEGAN = "TURN_BEGAN"
    MATCH_FINISHED = "MATCH_FINISHED"
    MATCH_ABANDONED = "MATCH_ABANDONED"
    DISPUTE_OPENED = "DISPUTE_OPENED"
    DISPUTE_RULED = "DISPUTE_RULED"
    RESULT_VOIDED = "RESULT_VOIDED"
    REFEREE_LOOKED = "REFEREE_LOOKED"
    TOKEN_ISSUED = "TOKEN_ISSUED"
    PLAYER_EXPORTED = "PLAYER_EXPORTED"
    PLAYER_BANNED = "PLAYER_BANNED"
    PLAYER_UNBANNED = "PLAYER_UNBANNED"
    PLAYER_ERASED = "PLAYER_ERASED"
    SECRET_SET = "SECRET_SET"
    SECRET_REPLACED = "SECRET_REPLACED"
    ACCOUNT_LINKED = "ACCOUNT_LINKED"


_RANKS = {kind: rank for rank, kind in enumerate(NoticeKind)}
_AFTER_ALL_KINDS = 999


class Place(NamedTuple):
    """Where a notice stands: its event's position in the log, and its rank among that event's."""

    position: int
    rank: int


START = Place(0, 0)


class Cursor(NamedTuple):
    """A place, with enough of its event to notice that a restore has replaced it."""

    place: Place = START
    fingerprint: str = "0" * 16

    @classmethod
    def past(cls, position: int, fingerprint: str) -> "Cursor":
        """Just after all the notices of one event."""
        return cls(Place(position, _AFTER_ALL_KINDS), fingerprint)

    @classmethod
    def parse(cls, text: str) -> "Cursor":
        """Raises `ValueError` for text that is no cursor."""
        found = _CURSOR.fullmatch(text)
        if found is None:
            raise ValueError("not a cursor")
        return cls(Place(int(found[1]), int(found[2])), found[3])

    def __str__(self) -> str:
        return f"{self.place.position}.{self.place.rank}.{self.fingerprint}"


class Notice(Value, frozen=True, kw_only=True):
    """Something that happened. It holds no secret and no personal text."""

    id: Annotated[Id, doc("The same at every reading, and a webhook's `webhook-id`.")]
    cursor: Annotated[str, doc("Pass it as `after` to go on from this notice, on any replica.")]
    kind: Annotated[NoticeKind, doc("What happened.")]
    at: Annotated[datetime, doc("When it happened.")]
    match_id: Annotated[Id | None, doc("The match; null for a notice about a player.")]
    group: Annotated[str | None, doc("The group of an arranged match.")]
    reference: Annotated[str | None, doc("The studio's own id for an arranged match.")]
    version: Annotated[int | None, doc("The match's entry that gave the notice, if one did.")]
    dispute_id: Annotated[Id | None, doc("The dispute that it is about, if any.")]
    player_ids: Annotated[
        tuple[Id, ...],
        doc(
            "Those whom it concerns. For a match's start and end they are in seat order, with the "
            "bots."
        ),
    ]
    standings: Annotated[
        tuple[Standing, ...], doc("The result, for MATCH_FINISHED. Otherwise empty.")
    ]

    @property
    def place(self) -> Place:
        return Cursor.parse(self.cursor).place


def fingerprint_of(event: Event) -> str:
    """What a cursor keeps of an event.

    For an entry that is its public hash, which hides its move.
    """
    if isinstance(event, Link):
        return sha256_hex(event.hash.encode())[:16]
    return sha256_hex(encode_event(event))[:16]


class Source(NamedTuple):
    """One event, with the match that it is about, if any."""

    position: int
    event: Event
    at: datetime
    match: Outline | None = None

    def notice(
        self,
        kind: NoticeKind,
        players: Iterable[str],
        *,
        standings: tuple[Standing, ...] = (),
        dispute_id: str | None = None,
    ) -> Notice:
        event, match, fingerprint = self.event, self.match, fingerprint_of(self.event)
        digest = sha256_hex(canonical_json([event.stream, event.version, fingerprint, kind]))
        return Notice(
            id=str(UUID(digest[:32], version=4)),
            cursor=str(Cursor(Place(self.position, _RANKS[kind]), fingerprint)),
            kind=kind,
            at=self.at,
            match_id=match.id if match else None,
            group=match.group if match else None,
            reference=match.reference if match else None,
            version=event.version if isinstance(event, Link) else None,
            dispute_id=dispute_id,
            player_ids=tuple(players),
            standings=standings,
        )
