"""The loop that changes a short stream: decide, append, and decide again after a conflict."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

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


async def change_stream(
    log: Log, stream: str, decide: Decide, append: Callable[[Sequence[Event]], Awaitable[object]]
) -> Changed:
    tried = None
    while True:
        stored = await log.stored(stream)
        if stored == tried:  # No other writer caused that conflict, so it would come again.
            problem = "Part of the log is damaged. Ask the operator to audit it."
            raise Refusal(Code.INTERNAL, problem)
        tried, events = stored, [decode_event(event.state) for event in stored]
        added = await decide(events)
        if not added:
            return Changed(events, is_new=False)
        with suppress(Conflict):
            await append(added)
            return Changed(events + [e for e in added if e.stream == stream], is_new=True)
