"""The times that the operator restored the database from a backup."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec import UNSET, UnsetType

from domain.match.chain import Link
from domain.match.entry import read_outline_entry
from domain.record.annexes import Restore
from domain.values.events import Event

RESTORES_STREAM = "server:restores"


class RestoreLogged(Event, frozen=True, kw_only=True, tag="server.restored"):
    at: datetime
    backup_time: datetime | None
    """Entries up to this time came from the backup. Play may have gone on before `at`."""
    decisions_time: datetime | UnsetType = UNSET
    """When the decisions that were replayed had been saved."""


def restores_of(links: Sequence[Link], events: Iterable[Event]) -> list[Restore]:
    """The restores as one match's record shows them.

    A match that is newer than a restore lists it too, since it may have the id of a match that was
    lost.
    """
    return [
        Restore(event.at, _last_version_by(links, event.backup_time))
        for event in events
        if isinstance(event, RestoreLogged)
    ]


def _last_version_by(links: Sequence[Link], time: datetime | None) -> int | None:
    if time is None:
        return None
    try:
        kept = (link for link in reversed(links) if read_outline_entry(link).body.at <= time)
        return next((link.version for link in kept), 0)
    except (ValueError, TypeError):  # A damaged match is still exported.
        return None
