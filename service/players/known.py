"""Players and their names, cached in this process until they change."""

import asyncio
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from cachetools import TTLCache

from domain.streams.player import Player, player_stream
from projections.copies.streams import StreamCopies
from projections.redis.connection import RedisAway
from projections.redis.keyspace import Keyspace
from projections.redis.player_changes import CHANNEL, PlayerChange, PlayerChanges
from projections.redis.signals import Signals
from service.players.registry import Players
from service.settings.limits import WHILE_IN_PLAY
from service.store.lull import until_tick

T = TypeVar("T")

_REMEMBERED = 20_000
_CHECK_SECONDS = 0.5
_TRUSTED_SECONDS = 1.0
_STREAM_PREFIX = player_stream("")

Listener = Callable[[str | None], None]
"""Gets the id of a player who has changed, or None if any player may have."""


class Name(NamedTuple):
    shown: str | None


class KnownPlayers:
    """A change in this process shows at once, and one elsewhere as soon as its signal arrives.

    A lost signal is noticed within a second, and while Redis can't confirm that none was lost the
    cache is not used. A command that must not rest on a cache asks `Players`.
    """

    def __init__(
        self,
        players: Players,
        copies: StreamCopies,
        changes: PlayerChanges,
        signals: Signals,
        keyspace: Keyspace,
    ) -> None:
        self.listeners: list[Listener] = []
        self._players = players
        self._player_changes = changes
        self._signals = signals
        self._keyspace = keyspace
        self._found: TTLCache[str, Player] = TTLCache(_REMEMBERED, WHILE_IN_PLAY)
        self._names: TTLCache[str, Name] = TTLCache(_REMEMBERED, WHILE_IN_PLAY)
        self._reading_names: dict[str, asyncio.Task[str | None]] = {}
        self._heard = 0
        self._generation = keyspace.generation
        self._trusted_until = 0.0
        self.changes = 0
        """Counts what was forgotten. A read that spans a step of it may be outdated."""
        copies.listeners.append(self._written)

    async def find(self, player_id: str) -> Player | None:
        if player := self._at_hand(self._found, player_id):
            return player
        before = self.changes
        player = await self._players.find(player_id)
        if player is not None and before == self.changes:
            self._found[player_id] = player
        return player

    def is_unchanged_since(self, changes: int) -> bool:
        """Whether all that was at hand at that count of `changes` still holds."""
        return changes == self.changes and self._is_trusted

    def name_at_hand(self, player_id: str) -> Name | None:
        return self._at_hand(self._names, player_id)

    async def name(self, player_id: str) -> str | None:
        """Those who ask at the same time, as a match's viewers do, share one read."""
        if name := self.name_at_hand(player_id):
            return name.shown
        if not self._is_trusted:
            return await self._players.name(player_id)
        if (reading := self._reading_names.get(player_id)) is None:
            reading = asyncio.create_task(self._read_name(player_id))
            self._reading_names[player_id] = reading
        return await asyncio.shield(reading)

    async def _read_name(self, player_id: str) -> str | None:
        try:
            shown = await self._players.name(player_id)
        finally:  # A change to the player meanwhile has taken this read off the list.
            if is_current := self._reading_names.get(player_id) is asyncio.current_task():
                del self._reading_names[player_id]
        if shown is not None and is_current:
            self._names[player_id] = Name(shown)
        return shown

    def _at_hand(self, cache: TTLCache[str, T], player_id: str) -> T | None:
        try:  # The cache's own `get` takes three times as long.
            return cache[player_id] if self._is_trusted else None
        except KeyError:
            return None

    async def run(self) -> None:
        """Follows the changes to players, for ever."""
        with self._signals.listening(CHANNEL, self._hear):
            while True:
                await self._check()
                await asyncio.sleep(until_tick(_CHECK_SECONDS))

    @property
    def _is_trusted(self) -> bool:
        keyspace = self._keyspace
        is_in_step = not keyspace.is_behind and keyspace.generation == self._generation
        return is_in_step and time.monotonic() < self._trusted_until

    async def _check(self) -> None:
        asked_at = time.monotonic()
        try:
            latest = await self._player_changes.latest()
        except RedisAway:
            self._generation = ""  # Changes are not counted while Redis is away.
            return
        if latest > self._heard or self._generation != self._keyspace.generation:
            self._heard, self._generation = latest, self._keyspace.generation
            self._forget(None)
        self._trusted_until = asked_at + _TRUSTED_SECONDS

    def _hear(self, message: bytes | None) -> None:
        if message is not None:
            number, player_id = PlayerChange.of(message)
            self._forget(player_id if number <= self._heard + 1 else None)
            self._heard = max(self._heard, number)

    def _written(self, stream: str, version: int) -> None:
        if version > 1 and stream.startswith(_STREAM_PREFIX):
            self._forget(stream.removeprefix(_STREAM_PREFIX))

    def _forget(self, player_id: str | None) -> None:
        self.changes += 1
        for cache in (self._found, self._names, self._reading_names):
            if player_id is None:
                cache.clear()
            else:
                cache.pop(player_id, None)
        for listener in self.listeners:
            listener(player_id)
