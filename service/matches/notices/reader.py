"""Reads notices in order: turns from the log, and all others from the index."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from eventsourcing.persistence import Notification

from domain.streams.notices import START, Cursor, Notice, NoticeKind, Place, fingerprint_of
from domain.streams.topics import decode_event
from domain.values.errors import Code, Refusal
from projections.index import notices as stored_notices
from service.matches.notices.turns import Turns
from service.store.index import Index
from service.store.log import Log

_EVENTS_PER_READ = 200
_READS_PER_PAGE = 10


class Found(NamedTuple):
    notices: list[Notice]
    reached: Cursor | None
    """Where to go on from. None if that is where the reading began."""
    has_more: bool


@dataclass(frozen=True)
class NoticeReader:
    log: Log
    index: Index
    turns: Turns

    async def end(self) -> Cursor:
        """The cursor that follows every notice so far."""
        last = await self.log.tail(await self.log.last_position(), 1)
        return _past(last[0]) if last else Cursor()

    async def require_logged(self, cursor: Cursor) -> None:
        """Raises HISTORY_CHANGED unless the log still holds the cursor's event."""
        if cursor.place == START:
            return
        position = cursor.place.position
        found = await self.log.tail(position, 1)
        if not found or _past(found[0]) != Cursor.past(position, cursor.fingerprint):
            raise Refusal(
                Code.HISTORY_CHANGED,
                "The log no longer holds the event of that cursor, as after a restore. Go on from "
                "an earlier cursor or from the start, and pass over the ids that you have.",
            )

    async def of_player(self, player: str, after: Place, most: int) -> Found:
        stored = await self.index.glance(stored_notices.of_player, player, after, most + 1)
        return _page(stored.notices, most)

    async def after(self, after: Place, kinds: Collection[NoticeKind], most: int) -> Found:
        """The notices after a cursor, up to where the index has come, so that none is skipped."""
        stored = await self.index.glance(stored_notices.of_kinds, kinds, after, most + 1)
        if NoticeKind.TURN_BEGAN not in kinds:
            return _page(stored.notices, most)
        until = stored.indexed_until
        if len(stored.notices) > most:
            until = stored.notices[-1].place.position
        turns, stopped_at = await self._turns(after, until, most + 1)
        merged = sorted([*stored.notices, *turns], key=lambda notice: notice.place)
        if stopped_at is None:
            return _page(merged, most)
        merged = [notice for notice in merged if notice.place < stopped_at.place]
        return _page(merged, most) if len(merged) > most else Found(merged, stopped_at, True)

    async def _turns(
        self, after: Place, until: int, enough: int
    ) -> tuple[list[Notice], Cursor | None]:
        """The TURN_BEGAN notices up to `until`, and where it stopped if it read only a part."""
        turns: list[Notice] = []
        start = after.position
        for _ in range(_READS_PER_PAGE):
            if start > until:
                return turns, None
            page = await self.log.tail(start, min(_EVENTS_PER_READ, until - start + 1))
            page = [event for event in page if event.id <= until]
            turns += [turn for turn in await self.turns.among(page) if turn.place > after]
            if not page or page[-1].id == until:
                return turns, None
            start = page[-1].id + 1
            if len(turns) >= enough:
                break
        return turns, _past(page[-1])


def _page(notices: list[Notice], most: int) -> Found:
    kept = notices[:most]
    return Found(kept, Cursor.parse(kept[-1].cursor) if kept else None, len(notices) > most)


def _past(stored: Notification) -> Cursor:
    try:
        return Cursor.past(stored.id, fingerprint_of(decode_event(stored.state)))
    except (ValueError, RecursionError):  # A damaged event must not stop the notices after it.
        return Cursor.past(stored.id, Cursor().fingerprint)
