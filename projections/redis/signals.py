"""Pub/sub. A signal only prompts a listener to look sooner, so losing one is harmless."""

import asyncio
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from redis.exceptions import NoPermissionError, RedisError

from projections.redis.keyspace import Keyspace
from projections.redis.stopping import stop

_RECONNECT_SECONDS = 0.5
_PING_SECONDS = 5.0
_WITHOUT_PERMISSION_SECONDS = 10.0

Listener = Callable[[bytes | None], None]
"""Gets the message, or None when listening (re)starts and something may have been missed."""


class Signals:
    """One Redis connection for all of a process's listeners."""

    def __init__(self, keyspace: Keyspace) -> None:
        self._keyspace = keyspace
        self._listeners: dict[bytes, set[Listener]] = {}
        self._changed: set[bytes] = set()
        self._has_changes = asyncio.Event()
        self._has_heard = False

    @property
    def is_up(self) -> bool:
        return self._keyspace.is_up

    @contextmanager
    def listening(self, channel: str, listener: Listener) -> Iterator[None]:
        """Listens for as long as the block runs. A stream's channel is its name."""
        name = channel.encode()
        if name not in self._listeners:
            self._listeners[name] = set()
            self._note_change(name)
        self._listeners[name].add(listener)
        try:
            yield
        finally:
            self._listeners[name].discard(listener)
            if not self._listeners[name]:
                del self._listeners[name]
                self._note_change(name)

    async def run(self) -> None:
        """Keeps listening for ever, and reconnects after each failure."""
        while True:
            with suppress(RedisError, OSError):
                try:
                    await self._listen()
                except NoPermissionError:
                    await asyncio.sleep(_WITHOUT_PERMISSION_SECONDS)
            await asyncio.sleep(_RECONNECT_SECONDS)

    async def _listen(self) -> None:
        """Listens until the connection fails.

        It is a raw one, since redis-py's `PubSub` is slow.
        """
        pool: Any = self._keyspace.redis.connection_pool
        connection = await pool.get_connection()
        self._changed = set(self._listeners)
        root = self._keyspace.root.encode()
        jobs = (
            self._keep_subscribed(connection, root),
            self._deliver(connection, root),
            self._require_answers(connection),
            self._require_same_node(self._keyspace.reconnections),
        )
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            await asyncio.gather(*tasks)
        finally:
            await stop(tasks)
            await connection.disconnect(nowait=True)
            await pool.release(connection)

    def _note_change(self, name: bytes) -> None:
        self._changed.add(name)
        self._has_changes.set()

    async def _keep_subscribed(self, connection: Any, root: bytes) -> None:
        while True:
            self._has_changes.clear()
            changed, self._changed = self._changed, set()
            wanted = {root + name for name in changed if name in self._listeners}
            if wanted:
                await connection.send_command("SUBSCRIBE", *wanted, check_health=False)
            if unwanted := {root + name for name in changed} - wanted:
                await connection.send_command("UNSUBSCRIBE", *unwanted, check_health=False)
            await self._has_changes.wait()

    async def _deliver(self, connection: Any, root: bytes) -> None:
        while True:
            reply = await connection.read_response(timeout=math.inf)
            self._has_heard = True
            if reply[0] in (b"message", b"subscribe"):
                message = reply[2] if reply[0] == b"message" else None
                for listener in tuple(self._listeners.get(reply[1].removeprefix(root), ())):
                    listener(message)

    async def _require_same_node(self, reconnections: int) -> None:
        """Raises once Redis may have failed over, since this connection would be
        to the old node.
        """
        while self._keyspace.reconnections == reconnections:  # noqa: ASYNC110
            await asyncio.sleep(_RECONNECT_SECONDS)
        raise ConnectionResetError

    async def _require_answers(self, connection: Any) -> None:
        """Pings, because a Redis whose host has vanished never closes the connection."""
        self._has_heard = True
        while self._has_heard:
            self._has_heard = False
            await connection.send_command("PING", check_health=False)
            await asyncio.sleep(_PING_SECONDS)
        raise TimeoutError
