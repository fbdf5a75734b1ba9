"""Notices, as pages and live: all of them for a service, and her own for a player."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from dataclasses import dataclass

from domain.streams.notices import Cursor, Notice, NoticeKind, Place
from domain.values.errors import Code, Refusal
from service.limits.pages import Page, PageInfo, PageRequest
from service.matches.notices.bell import NoticeBell
from service.matches.notices.reader import Found, NoticeReader
from service.players.auth.caller import Caller
from service.players.subscriptions import Subscriptions
from service.settings.limits import Limits
from service.store.index import Index

_BACKLOG_PAGE = 200
_RETRY_SECONDS = 1.0

_Read = Callable[[Place, int], Awaitable[Found]]


@dataclass(frozen=True)
class Noticing:
    reader: NoticeReader
    bell: NoticeBell
    index: Index
    subscriptions: Subscriptions
    limits: Limits

    async def page(
        self, kinds: Sequence[NoticeKind] | None, after: str | None, first: int
    ) -> Page[Notice]:
        return await self._page(self._of_kinds(kinds), after, first)

    async def own_page(self, caller: Caller, after: str | None, first: int) -> Page[Notice]:
        return await self._page(self._of_player(caller.require_player()), after, first)

    async def updates(
        self, caller: Caller, kinds: Sequence[NoticeKind] | None, after: str | None
    ) -> AsyncGenerator[Notice, None]:
        """Streams notices from a cursor. Raises at once for bad input."""
        return self._live(caller, None, self._of_kinds(kinds), await self._start(after))

    async def own_updates(self, caller: Caller, after: str | None) -> AsyncGenerator[Notice, None]:
        player = caller.require_player()
        return self._live(caller, player, self._of_player(player), await self._start(after))

    def _of_kinds(self, kinds: Sequence[NoticeKind] | None) -> _Read:
        if kinds is not None and not kinds:
            problem = "`kinds` is empty. Name some, or leave it out to get all."
            raise Refusal(Code.BAD_INPUT, problem, field="kinds")
        wanted = frozenset(kinds or NoticeKind)
        return lambda after, most: self.reader.after(after, wanted, most)

    def _of_player(self, player: str) -> _Read:
        return lambda after, most: self.reader.of_player(player, after, most)

    async def _start(self, after: str | None) -> Cursor:
        if after is None:
            return await self.reader.end()
        cursor = _checked_cursor(after)
        await self.reader.require_logged(cursor)
        return cursor

    async def _page(self, read: _Read, after: str | None, first: int) -> Page[Notice]:
        size = PageRequest.checked(None, first, self.limits).size
        cursor = Cursor() if after is None else _checked_cursor(after)
        await self.index.wait()
        found = await self._read_on(read, cursor, size)
        return Page(found.notices, PageInfo(found.has_more, str(found.reached or cursor)))

    async def _read_on(self, read: _Read, cursor: Cursor, most: int) -> Found:
        found = await read(cursor.place, most)
        # Checked afterwards, so that nothing from after a restore is joined to what it lost.
        await self.reader.require_logged(cursor)
        return found

    async def _live(
        self, caller: Caller, player: str | None, read: _Read, cursor: Cursor
    ) -> AsyncGenerator[Notice, None]:
        with (
            self.subscriptions.open(caller) as subscription,
            self.bell.listening(player, subscription.wake),
        ):
            while True:
                try:
                    found = await self._read_on(read, cursor, _BACKLOG_PAGE)
                except Refusal as refusal:
                    if refusal.code is not Code.UNAVAILABLE:
                        raise
                    await asyncio.sleep(_RETRY_SECONDS)
                    found = Found([], None, has_more=True)
                for notice in found.notices:
                    await subscription.require_open()
                    yield notice
                cursor = found.reached or cursor
                await (subscription.require_open() if found.has_more else subscription.wait())


def _checked_cursor(after: str) -> Cursor:
    try:
        return Cursor.parse(after)
    except ValueError:
        problem = "`after` is not a cursor. Use a notice's `cursor`, or a page's `endCursor`."
        raise Refusal(Code.BAD_INPUT, problem, field="after") from None
