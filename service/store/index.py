"""The index, from the event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Concatenate, ParamSpec, TypeVar

from projections.index import progress, search
from projections.index.progress import Progress
from projections.index.sql import Execute
from projections.lists.store import ListStore, being_rebuilt
from projections.redis.connection import RedisAway
from service.store.database import Database, DatabaseThreads
from service.store.log import Log

P = ParamSpec("P")
T = TypeVar("T")

INDEXER_CHANNEL = "indexer"
_WAIT_SECONDS = 3.0
_MATCHES_AT_ONCE = 25
_LONGEST_PAUSE_SECONDS = 0.1


class Index:
    def __init__(
        self, database: Database, threads: DatabaseThreads, log: Log, lists: ListStore
    ) -> None:
        self._database = database
        self._threads = threads
        self._log = log
        self._lists = lists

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

        def work() -> T:
            with self._database.transaction(writes=False) as execute:
                return query(execute, *args, **kwargs)

        return await self._threads.run(work)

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
        target = await self._log.last_position() if position is None else position
        loop, pause = asyncio.get_running_loop(), 0.005
        until = loop.time() + _WAIT_SECONDS
        while True:
            reached = await self.progress()
            if reached.mark.position >= target:
                return reached
            if loop.time() > until:
                raise being_rebuilt()
            with suppress(RedisAway):
                await self._lists.run(("PUBLISH", INDEXER_CHANNEL, ""))
            await asyncio.sleep(pause)
            pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
