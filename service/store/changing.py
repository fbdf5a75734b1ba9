"""The loop that changes a short stream: decide, append, and decide again after a conflict."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from eventsourcing.persistence import StoredEvent

from domain.streams.topics import decode_event
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from service.store.log import Conflict, Log

Decide = Callable[[list[Event]], Awaitable[Sequence[Event]]]
"""From a stream so far to the events to commit together, which may be none, or a `Refusal`."""


class Changed(NamedTuple):
    events: list[Event]
    """The whole stream."""
    is_new: bool
    """False if the decision added nothing."""


def salvaged(stream: str, stored: Sequence[StoredEvent]) -> list[Event]:
    """An event for each version. A bare `Event` stands for one that is missing or unreadable."""
    events: list[Event] = []
    for row in stored:
        versions = range(len(events) + 1, row.originator_version + 1)
        events += (Event(stream=stream, version=version) for version in versions)
        with suppress(ValueError, RecursionError):
            events[-1] = decode_event(row.state)
    return events


def is_lost(event: Event) -> bool:
    return type(event) is Event


async def change_stream(
    log: Log,
    stream: str,
    decide: Decide,
    append: Callable[[Sequence[Event]], Awaitable[object]],
    *,
    salvaging: bool = False,
) -> Changed:
    tried = None
    while True:
        stored = await log.stored(stream)
        if stored == tried:  # No other writer caused that conflict, so it would come again.
            problem = "Part of the log is damaged. Ask the operator to audit it."
            raise Refusal(Code.INTERNAL, problem)
        tried = stored
        events = salvaged(stream, stored) if salvaging else [decode_event(e.state) for e in stored]
        added = await decide(events)
        if not added:
            return Changed(events, is_new=False)
        with suppress(Conflict):
            await append(added)
            return Changed(events + [e for e in added if e.stream == stream], is_new=True)
