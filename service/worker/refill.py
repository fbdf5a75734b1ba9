"""What an empty Redis needs, from the index and the last few entries of each unfinished match."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from eventsourcing.persistence import Notification
from msgspec.structs import replace

from domain.match.chain import match_stream
from domain.match.effects import SeatsAwaited
from domain.match.entry import read_outline_entry
from domain.match.outline import Outline
from projections.index import matches
from projections.index.changes import Change
from projections.index.summaries import read_summary
from projections.redis.marks import Mark
from service.store.index import Index
from service.store.log import Log
from service.store.stream_ends import StreamEnds
from service.worker.tailing import UNREADABLE, entry_change, read_link

_MATCHES_AT_ONCE = 100


class Unfinished(NamedTuple):
    mark: Mark
    summaries: list[str]


@dataclass(frozen=True)
class Refill:
    log: Log
    index: Index
    ends: StreamEnds

    async def unfinished(self) -> Unfinished | None:
        """The unfinished matches in the index, or None if the log must be read from its start."""
        mark, summaries = await self.index.glance(matches.unfinished)
        if mark.position > 0 and await self.log.holds(mark):
            return Unfinished(mark, summaries)
        return None

    async def changes(self, unfinished: Unfinished) -> AsyncIterator[list[Change]]:
        """Gives enough of the unfinished matches' entries, a few matches at a time, to list them
        again.
        """
        until = unfinished.mark.position
        for start in range(0, len(unfinished.summaries), _MATCHES_AT_ONCE):
            some = map(read_summary, unfinished.summaries[start : start + _MATCHES_AT_ONCE])
            summaries = {match_stream(summary.id): summary for summary in some}
            lasts = await self.ends.last(summaries, until)
            firsts = {stream: _first_needed(summaries[stream], lasts[stream]) for stream in lasts}
            longer = {
                s: first for s, first in firsts.items() if first < lasts[s].originator_version
            }
            events = {s: [last] for s, last in lasts.items()} | await self.ends.since(longer, until)
            yield await _folded(summaries, events)


def _first_needed(summary: Outline, last: Notification) -> int:
    """The entry that began the oldest wait, if only ordinary moves have followed. Otherwise 1."""
    with suppress(*UNREADABLE):
        entry = read_outline_entry(read_link(match_stream(summary.id), last.state))
        for effect in reversed(entry.body.effects):
            if isinstance(effect, SeatsAwaited):
                oldest = min(wait.since for wait in effect.waits)
                return oldest if oldest > summary.version else 1
    return 1


async def _folded(
    summaries: Mapping[str, Outline], events: Mapping[str, list[Notification]]
) -> list[Change]:
    """Replays the matches' entries into changes, and leaves out a match that can't be read."""
    found: list[Change] = []
    for stream, entries in events.items():
        version = entries[0].originator_version - 1
        outline = replace(summaries[stream], version=version, waits=()) if version else None
        with suppress(*UNREADABLE):
            changes = []
            for entry in entries:
                changes.append(entry_change(entry.id, read_link(stream, entry.state), outline))
                outline = changes[-1].after
            found += changes
        if len(entries) > _MATCHES_AT_ONCE:
            await asyncio.sleep(0)
    return found
