"""Every invitation that a host has made."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from projections.index.changes import Change
from projections.index.sql import Execute, upsert

TABLES: tuple[str, ...] = ("index_invitations",)


class Invitation(NamedTuple):
    match_id: str
    host: str
    invitee: str
    at: datetime


def project(changes: Sequence[Change], execute: Execute) -> None:
    rows = [
        (position, after.id, after.seats[after.host].player, now.reserved_for, after.at.isoformat())
        for position, _, before, after, *_ in changes
        if before is not None and after is not None and before.seats is not after.seats
        for then, now in zip(before.seats, after.seats, strict=False)  # An early start drops seats.
        if now.invited and not then.invited
    ]
    upsert(execute, "index_invitations", "position", "match_id, host, invitee, at", rows)


def concerning(execute: Execute, player: str) -> list[Invitation]:
    """The invitations that the player made or received, the oldest first."""
    found = execute(
        """SELECT match_id, host, invitee, at FROM main.index_invitations
        WHERE host = ? OR invitee = ? ORDER BY position""",
        [player, player],
    )
    return [
        Invitation(match_id, host, her, datetime.fromisoformat(at))
        for match_id, host, her, at in found
    ]
