"""TURN_BEGAN notices, which are derived from the log's entries at each reading."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from cachetools import LRUCache, TTLCache
from eventsourcing.persistence import Notification

from domain.match.aggregate import DamagedLog
from domain.match.chain import Link, match_stream
from domain.match.entry import Entry, read_outline_entry
from domain.match.outline import Outline
from domain.streams.notices import Notice
from domain.streams.noticing import turn_notice
from domain.streams.topics import topic_of
from domain.values.errors import Code, Refusal
from projections.index import matches, progress
from projections.index.sql import Execute
from service.matches.loader import read_links
from service.store.index import Index
from service.store.log import Log

_REMEMBERED_MATCHES = 2000
# How many events' notices are cached, for the readers at the log's end, who all want the same ones.
_SHARED_EVENTS = 1000
_SHARED_SECONDS = 2.0

_Key = tuple[int, int]
"""An event's position and a hash of its bytes, since a restore can put another in its place."""


class Turns:
    def __init__(self, log: Log, index: Index) -> None:
        self._log = log
        self._index = index
        self._departures: LRUCache[str, dict[int, int]] = LRUCache(_REMEMBERED_MATCHES)
        self._shared: TTLCache[_Key, tuple[Notice, ...]] = TTLCache(_SHARED_EVENTS, _SHARED_SECONDS)
        self._deriving = asyncio.Lock()

    async def among(self, events: Sequence[Notification]) -> list[Notice]:
        """The TURN_BEGAN notices of events that the index has passed.

        A damaged entry gives none.
        """
        topic = topic_of(Link)
        links = {(one.id, hash(one.state)): one for one in events if one.topic == topic}
        async with self._deriving:
            turns = {key: self._shared.get(key) for key in links}
            if unknown := [key for key, known in turns.items() if known is None]:
                derived = await self._derive([links[key] for key in unknown])
                for key in unknown:
                    turn = derived.get(links[key].id)
                    turns[key] = self._shared[key] = (turn,) if turn else ()
        return [turn for known in turns.values() for turn in known or ()]

    async def _derive(self, events: Sequence[Notification]) -> dict[int, Notice | None]:
        entries = {event.id: entry for event in events for entry in _readable([event.state])}
        match_ids = {entry.link.match_id for entry in entries.values()}
        summaries = await self._index.glance(_summaries, match_ids, events[-1].id)
        departures = {key: await self._departures_from(one) for key, one in summaries.items()}
        found = {}
        for position, entry in entries.items():
            if match := summaries.get(entry.link.match_id):
                left = departures[match.id].items()
                gave_up = [seat for seat, version in left if version <= entry.version]
                with suppress(LookupError):
                    found[position] = turn_notice(position, entry, match, gave_up)
        return found

    async def _departures_from(self, match: Outline) -> dict[int, int]:
        """The version at which each seat gave up, so that an old turn reads as it did then."""
        if not any(seat.gave_up for seat in match.seats):
            return {}
        known = self._departures.get(match.hash)
        if known is None:
            stored = await self._log.stored(match_stream(match.id), until=match.version)
            outline, known = Outline.blank(match.id, match.opened, match.created_at), {}
            for entry in _readable(event.state for event in stored):
                outline = outline.after(entry)
                for index, seat in enumerate(outline.seats):
                    if seat.gave_up:
                        known.setdefault(index, entry.version)
        self._departures[match.hash] = known
        return known


def _summaries(execute: Execute, match_ids: Iterable[str], position: int) -> dict[str, Outline]:
    found = matches.summaries(execute, match_ids)
    if progress.read(execute).mark.position < position:
        message = "The notices are being rebuilt. Try again shortly."
        raise Refusal(Code.UNAVAILABLE, message, retry_after=1)
    return found


def _readable(states: Iterable[bytes]) -> Iterator[Entry]:
    with suppress(DamagedLog, ValueError, RecursionError):
        yield from map(read_outline_entry, read_links(states))
