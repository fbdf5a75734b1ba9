"""Moves that were refused because the clock had just acted. They are kept without the move."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from domain.match import effects as fx
from domain.match.commands import ForfeitReason
from domain.match.entry import Entry
from domain.record.annexes import LateMove
from domain.values.events import Event

_JUST_NOW = timedelta(minutes=1)


def late_moves_stream(match_id: str) -> str:
    return f"late-moves:{match_id}"


class MoveCameLate(Event, frozen=True, kw_only=True, tag="move.came-late"):
    at: datetime
    seat: int
    match_version: int
    deadline: datetime


def fold_late_moves(events: Iterable[Event]) -> list[LateMove]:
    return [
        LateMove(event.seat, event.match_version, event.deadline, event.at)
        for event in events
        if isinstance(event, MoveCameLate)
    ]


class Timeout(NamedTuple):
    """An entry in which the clock ended a decision, which the seat had faced `since` a version."""

    entry: Entry
    since: int
    deadline: datetime


def timeout_that_beat(
    entries: Iterable[Entry], seat: int, seen_version: int | None, arrived_at: datetime
) -> Timeout | None:
    """The timeout that ended the decision which a refused move was meant for, if any.

    A move that names no version is taken to be meant for a timeout of the last minute.
    """
    for timeout in reversed([*_timeouts(entries, seat)]):
        if seen_version is None:
            return timeout if arrived_at - timeout.entry.body.at <= _JUST_NOW else None
        if timeout.since <= seen_version < timeout.entry.version:
            return timeout
    return None


def _timeouts(entries: Iterable[Entry], seat: int) -> Iterator[Timeout]:
    wait = None
    for entry in entries:
        for effect in entry.body.effects:
            if isinstance(effect, fx.SeatsAwaited):
                wait = next((one for one in effect.waits if one.seat == seat), None)
            elif wait and wait.deadline and _ends_on_time(effect, seat):
                yield Timeout(entry, wait.since, wait.deadline)
                wait = None


def _ends_on_time(effect: object, seat: int) -> bool:
    if isinstance(effect, fx.PlayerForfeited):
        return effect.seat == seat and effect.forfeit_reason is ForfeitReason.TIME
    return isinstance(effect, fx.ClockRanOut) and effect.seat == seat
