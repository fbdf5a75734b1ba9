"""The index, from the event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar

from projections.index import progress, search
from projections.index.progress import Progress
from projections.index.sql import Execute
from projections.lists.store import ListStore, being_rebuilt
from projections.redis.connection import RedisAway
from service.store.log import Log
from service.store.tables import Tables

P = ParamSpec("P")
T = TypeVar("T")

INDEXER_CHANNEL = "indexer"
_MATCHES_AT_ONCE = 25
_LONGEST_PAUSE_SECONDS = 0.1


@dataclass(frozen=True)
class Index:
    tables: Tables
    log: Log
    lists: ListStore

    async def read(
        self, query: Callable[Concatenate[Execute, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Runs `query` once the index includes every acknowledged commit."""
        await self.wait()
        return await self.glance(query, *args, **kwargs)

    async def glance(
        self, query: Callable[Concatenate[Execute, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Runs `query` on the index as it is, however far behind."""
        return await self.tables.transact(lambda execute: query(execute, *args, **kwargs))

    async def confirms(
        self, query: Callable[Concatenate[Execute, P], bool], *args: P.args, **kwargs: P.kwargs
    ) -> bool:
        """Asks a question with a yes or no answer. The index catches up only before a no."""
        return await self.glance(query, *args, **kwargs) or await self.read(query, *args, **kwargs)

    async def match_ids(self, wanted: search.MatchFilter) -> AsyncIterator[list[str]]:
        """All matches that fit, a few at a time. It refuses to come back short after a rebuild."""
        start, below = await self.progress(), None
        while True:
            listed = await self.glance(search.matches, wanted, below, _MATCHES_AT_ONCE)
            if (await self.progress()).mark.position < start.mark.position:
                raise being_rebuilt()
            if not listed:
                return
            yield [match_id for match_id, _ in listed]
            below = listed[-1][1]

    async def progress(self) -> Progress:
        return await self.glance(progress.read)

    async def wait(self, position: int | None = None) -> Progress:
        """Waits for the index to reach that position, or the log's end. Raises UNAVAILABLE."""
        target = await self.log.last_position() if position is None else position
        loop, pause = asyncio.get_running_loop(), 0.005
        until = loop.time() + self.lists.wait_seconds
        while True:
            reached = await self.progress()
            if reached.mark.position >= target:
                return reached
            if loop.time() > until:
                raise being_rebuilt()
            with suppress(RedisAway):
                await self.lists.run(("PUBLISH", INDEXER_CHANNEL, ""))
            await asyncio.sleep(pause)
            pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
