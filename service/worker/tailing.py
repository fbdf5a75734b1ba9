"""Reads the log in order, as changes for the index and the lists."""

import asyncio
import logging
from collections.abc import Iterable, Sequence

from cachetools import LRUCache
from eventsourcing.persistence import Notification

from domain.match.chain import Link, match_stream
from domain.match.entry import read_outline_entry
from domain.match.outline import Outline
from domain.streams.topics import decode_event
from projections.index.changes import Change, Unreadable
from projections.redis.marks import Mark
from service.matches.written import Written
from service.store.log import Log

_REMEMBERED_OUTLINES = 20_000
_REMEMBERED_DAMAGE = 1000
_EVENTS_BETWEEN_PAUSES = 50
UNREADABLE = (ValueError, LookupError, TypeError, RecursionError)

logger = logging.getLogger(__name__)


class Tail:
    def __init__(self, log: Log, written: Written) -> None:
        self._log = log
        self._written = written
        # Outlines have no time limit here, since all lists would wait while one is read again.
        self._outlines: LRUCache[str, Outline] = LRUCache(_REMEMBERED_OUTLINES)
        self._damaged: LRUCache[str, int] = LRUCache(_REMEMBERED_DAMAGE)

    async def after(self, mark: Mark, count: int) -> Sequence[Notification] | None:
        """The next events, or None if the log no longer holds the mark, as after a restore."""
        if mark.position:
            page = await self._log.tail(mark.position, count + 1)
            if holds(page[:1], mark):
                return page[1:]
        self._damaged.clear()
        return None if mark.position else await self._log.tail(0, count)

    def remember(self, outlines: Iterable[Outline]) -> None:
        self._damaged.clear()
        for outline in outlines:
            self._outlines[match_stream(outline.id)] = outline

    async def changes(self, batch: Sequence[Notification]) -> list[Change]:
        found = []
        for notification in batch:
            found.append(await self._change(notification))
            if len(found) % _EVENTS_BETWEEN_PAUSES == 0:
                await asyncio.sleep(0)
        return found

    async def _change(self, notification: Notification) -> Change:
        stream, version = str(notification.originator_id), notification.originator_version
        if not stream.startswith(match_stream("")):
            try:
                return Change(notification.id, decode_event(notification.state))
            except UNREADABLE:
                return unreadable(notification)
        before = None
        if stream in self._damaged and version > self._damaged[stream]:
            return Change(notification.id, Unreadable(stream=stream, version=version))
        try:
            before = self._outlines.pop(stream, None)
            if before is None or before.version != version - 1:
                before = None
                before = await self._fold(stream, version - 1)
            change = await self._entry(notification, before)
        except UNREADABLE:
            self._damaged[stream] = version
            return unreadable(notification, before)
        if change.after is not None and not change.after.is_over:
            self._outlines[stream] = change.after
        return change

    async def _entry(self, notification: Notification, before: Outline | None) -> Change:
        stream = str(notification.originator_id)
        link, after = self._written.recall(notification) or (None, None)
        if link is None or link.stream != stream:
            link, after = read_link(stream, notification.state), None
        if before is not None and before.hash != link.previous:  # It may predate a restore.
            before = await self._fold(stream, before.version)
        elif before is not None and after is not None:
            return Change(notification.id, link, before, after)
        change = entry_change(notification.id, link, before)
        if change.after is not None:
            self._written.remember(notification, link, change.after)
        return change

    async def _fold(self, stream: str, until: int) -> Outline | None:
        outline = None
        for event in await self._log.stored(stream, until=until) if until > 0 else ():
            outline = entry_change(0, read_link(stream, event.state), outline).after
            if event.originator_version % _EVENTS_BETWEEN_PAUSES == 0:
                await asyncio.sleep(0)
        return outline


def read_link(stream: str, state: bytes) -> Link:
    link = decode_event(state)
    if not isinstance(link, Link) or link.stream != stream:
        raise ValueError("not an entry of this match")
    return link


def entry_change(position: int, link: Link, before: Outline | None) -> Change:
    """The change that an entry makes. Raises `ValueError` or `LookupError` if it is unusable."""
    entry = read_outline_entry(link)
    before = before or Outline.before(entry)
    if link.version != before.version + 1:
        raise ValueError("an entry is missing")
    after = before.after(entry)
    seats = [wait.seat for wait in after.waits] + [standing.seat for standing in after.standings]
    if not all(0 <= seat < len(after.seats) for seat in seats):
        raise ValueError("no such seat")
    if after.at.tzinfo is None or any(w.deadline and not w.deadline.tzinfo for w in after.waits):
        raise ValueError("a time has no zone")
    return Change(position, link, before, after)


def unreadable(notification: Notification, before: Outline | None = None) -> Change:
    stream, version = str(notification.originator_id), notification.originator_version
    logger.error(
        "The stream %s can't be read at event %d, so it is set aside. Run `fairtable audit`.",
        stream,
        version,
    )
    return Change(notification.id, Unreadable(stream=stream, version=version), before)


def holds(page: Sequence[Notification], mark: Mark) -> bool:
    return any(mark_of(found) == mark for found in page if found.id == mark.position)


def mark_of(notification: Notification) -> Mark:
    return Mark.at(notification.id, notification.state)
