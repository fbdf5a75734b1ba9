"""The times that a referee saw the secrets of a match that was not over."""

from collections.abc import Iterable
from datetime import datetime

from domain.record.annexes import Look
from domain.values.events import Event


def looks_stream(match_id: str) -> str:
    return f"looks:{match_id}"


class RefereeLooked(Event, frozen=True, kw_only=True, tag="referee.looked"):
    at: datetime
    referee: str
    match_version: int


def fold_looks(events: Iterable[Event]) -> list[Look]:
    return [
        Look(event.referee, event.at, event.match_version)
        for event in events
        if isinstance(event, RefereeLooked)
    ]
