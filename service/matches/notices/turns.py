"""TURN_BEGAN notices, which are derived from the log's entries at each reading."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from eventsourcing.persistence import Notification

from domain.match.aggregate import DamagedLog
from domain.match.chain import Link, match_stream
from domain.match.entry import Entry, read_outline_entry
from domain.match.outline import Outline
from domain.streams.notices import Notice
from domain.streams.noticing import turn_notice
from domain.streams.topics import topic_of
from domain.values.errors import Code, Refusal
from projections.index import matches
from service.limits.caches import Recent
from service.matches.loader import read_links
from service.store.index import Index
from service.store.log import Log

_REMEMBERED_MATCHES = 2000


class Turns:
    def __init__(self, log: Log, index: Index) -> None:
        self._log = log
        self._index = index
        self._departures: Recent[str, dict[int, int]] = Recent(_REMEMBERED_MATCHES)

    async def among(self, events: Sequence[Notification]) -> list[Notice]:
        """The index must have passed these events. A damaged entry gives no notice."""
        entries = {
            event.id: entry
            for event in events
            if event.topic == topic_of(Link)
            for entry in _readable([event.state])
        }
        match_ids = {entry.link.match_id for entry in entries.values()}
        summaries = await self._index.glance(matches.summaries, match_ids) if entries else {}
        if entries and (await self._index.progress()).mark.position < events[-1].id:
            message = "The notices are being rebuilt. Try again shortly."
            raise Refusal(Code.UNAVAILABLE, message, retry_after=1)
        found = []
        for position, entry in entries.items():
            if match := summaries.get(entry.link.match_id):
                departures = await self._departures_from(match)
                gave_up = [seat for seat, version in departures.items() if version <= entry.version]
                with suppress(LookupError):
                    found.append(turn_notice(position, entry, match, gave_up))
        return [notice for notice in found if notice is not None]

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
        return self._departures.put(match.hash, known)


def _readable(states: Iterable[bytes]) -> Iterator[Entry]:
    with suppress(DamagedLog, ValueError, RecursionError):
        yield from map(read_outline_entry, read_links(states))
