"""The lists that grow with history. The index answers, and Redis caches the first pages."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec

from domain.match.outline import MatchStatus
from projections.index import leaderboards, search
from projections.index.leaderboards import Ranked
from projections.index.ratings import Board
from projections.index.search import Listed, MatchFilter
from projections.index.times import microseconds
from projections.lists import first_pages
from projections.lists.store import ListStore
from projections.redis.connection import RedisAway
from service.store.index import Index
from service.store.time import Now

T = TypeVar("T")

_FIRST_PAGE = 101
_MOST_UNFINISHED = 10_000
_UNFINISHED = (MatchStatus.WAITING, MatchStatus.PLAYING)


class _Kept(msgspec.Struct, Generic[T], array_like=True):
    items: list[T]
    until: int | None = None


_read_matches = msgspec.json.Decoder(_Kept[tuple[str, int]]).decode
_read_leaders = msgspec.json.Decoder(_Kept[Ranked]).decode


@dataclass(frozen=True)
class History:
    index: Index
    lists: ListStore
    now: Now

    async def matches_of(
        self, player: str, below: int | None, count: int, status: MatchStatus | None = None
    ) -> Listed:
        """A page of a player's matches, the last one joined first."""
        wanted = MatchFilter(player, status=status)
        if status or below is not None or count > _FIRST_PAGE:
            return await self.index.read(search.matches, wanted, below, count)

        async def fetch(position: int | None) -> _Kept[tuple[str, int]]:
            await self.index.wait(position)
            return _Kept(await self.index.glance(search.matches, wanted, None, _FIRST_PAGE))

        key = first_pages.matches_key(player)
        return (await self._first_page(key, "all", _read_matches, fetch))[:count]

    async def unfinished_of(
        self, player: str, statuses: Iterable[MatchStatus] = _UNFINISHED
    ) -> list[str]:
        """The waiting and running matches in which the player has a seat, and maybe some others."""
        await self.index.wait()
        return [
            match_id
            for status in statuses
            for match_id, _ in await self.index.glance(
                search.matches, MatchFilter(player, status=status), None, _MOST_UNFINISHED
            )
        ]

    async def leaders(self, board: Board, skip: int, count: int) -> list[Ranked]:
        now = self.now()
        if skip + count > _FIRST_PAGE:
            return await self.index.read(leaderboards.leaders, board, now, skip, count)

        async def fetch(position: int | None) -> _Kept[Ranked]:
            reached = await self.index.wait(position)
            top = await self.index.glance(leaderboards.leaders, board, now, 0, _FIRST_PAGE)
            if reached.is_rerating:  # The end of the pass changes the board without any event.
                return _Kept(top, until=0)
            return _Kept(top, await self.index.glance(leaderboards.next_return, now))

        key, name = first_pages.LEADERBOARDS_KEY, " ".join(board)
        return (await self._first_page(key, name, _read_leaders, fetch))[skip : skip + count]

    async def _first_page(
        self,
        key: str,
        name: str,
        read: Callable[[bytes], _Kept[T]],
        fetch: Callable[[int | None], Awaitable[_Kept[T]]],
    ) -> list[T]:
        miss = None
        if self.lists.keyspace.is_up:
            if stored := await first_pages.read(self.lists, key, name):
                kept = read(stored)
                if kept.until is None or microseconds(self.now()) < kept.until:
                    return kept.items
            with suppress(RedisAway):
                miss = await first_pages.note_miss(self.lists, key, name)
        kept = await fetch(miss.position if miss else None)
        # Anyone can name a group, so its empty leaderboards would pile up.
        if miss and (kept.items or key != first_pages.LEADERBOARDS_KEY):
            with suppress(RedisAway):
                await first_pages.store(self.lists, miss, msgspec.json.encode(kept))
        return kept.items
