"""Tells this process's listeners when there may be new notices, with one query for them all."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from projections.index import notices
from projections.redis.keyspace import Keyspace
from service.store.database import DatabaseUnavailable
from service.store.index import Index
from service.store.lull import Lull

_POLL_SECONDS = 0.1
# The pause between wake-ups, since each costs every listener some queries.
_REST_SECONDS = 0.05
# Past this many events, waking every listener is cheaper than finding those concerned.
_LONGEST_STEP = 5000

Listener = Callable[[], object]


class NoticeBell:
    def __init__(self, index: Index, keyspace: Keyspace, lull: Lull) -> None:
        self._index = index
        self._keyspace = keyspace
        self._lull = lull
        self._listeners: dict[str | None, set[Listener]] = {}
        self._has_listeners = asyncio.Event()
        self._hurry = asyncio.Event()
        self._told: int | None = None

    @property
    def has_listeners(self) -> bool:
        return bool(self._listeners)

    def hurry(self, position: int) -> None:
        """Says that this process's indexer has moved on.

        Other processes find that out by polling.
        """
        self._told = position
        self._hurry.set()

    @contextmanager
    def listening(self, player: str | None, listener: Listener) -> Iterator[None]:
        """Listens for the notices that concern one player, or with None for all."""
        self._listeners.setdefault(player, set()).add(listener)
        self._has_listeners.set()
        try:
            yield
        finally:
            self._listeners[player].discard(listener)
            if not self._listeners[player]:
                del self._listeners[player]
            if not self._listeners:
                self._has_listeners.clear()

    async def run(self) -> None:
        """Wakes listeners when there are new notices. It polls only while somebody listens."""
        seen, generation = 0, ""
        while True:
            await self._has_listeners.wait()
            with suppress(DatabaseUnavailable):
                position = await self._position()
                # A restore or a rebuild takes the index back, and starts a new generation in Redis.
                if (
                    generation != self._keyspace.generation
                    or not 0 <= position - seen < _LONGEST_STEP
                ):
                    generation = self._keyspace.generation
                    self._ring([*self._listeners])
                elif position > seen:
                    self._ring([None, *await self._concerned(seen, position)])
                if position != seen:
                    seen = position
                    self._lull.end()
                    await asyncio.sleep(_REST_SECONDS)
            await self._lull.pause(self._hurry, _POLL_SECONDS)

    async def _position(self) -> int:
        self._hurry.clear()
        told, self._told = self._told, None
        return (await self._index.progress()).mark.position if told is None else told

    async def _concerned(self, after: int, until: int) -> set[str]:
        if self._listeners.keys() <= {None}:
            return set()
        return await self._index.glance(notices.notified_between, after, until)

    def _ring(self, players: Iterable[str | None]) -> None:
        for player in players:
            for listener in tuple(self._listeners.get(player, ())):
                listener()
