"""One WebSocket, which carries the streams and commands of one token."""

import asyncio
import json
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import suppress
from itertools import count

from fairtable_proofs.values import Json
from websockets import ConnectionClosed
from websockets.asyncio.client import ClientConnection

_GREETING_SECONDS = 30
# How long a socket outlasts its last stream, in case another one follows.
_LINGER_SECONDS = 1


class Socket:
    """Speaks `graphql-transport-ws`. It never reconnects: what breaks it fails every operation."""

    def __init__(self, connect: Callable[[], Awaitable[ClientConnection]], greeting: Json) -> None:
        self._opened: asyncio.Future[ClientConnection | None] = asyncio.Future()
        self._inboxes: dict[str, asyncio.Queue[Json | None]] = {}
        self._ids = count(1)
        self._idleness: asyncio.TimerHandle | None = None
        self._failure: Exception = EOFError("The socket was closed.")
        self.is_closed = False
        self.reader = asyncio.create_task(self._read(connect, greeting))
        self.reader.add_done_callback(lambda _: self._fail_all())

    @property
    def is_open(self) -> bool:
        return self._opened.done() and not self.is_closed

    def close(self) -> None:
        if not self.is_closed:
            self._fail_all()
            self.reader.cancel()

    async def run(self, payload: Json, *, is_stream: bool) -> AsyncGenerator[Json | None]:
        """Gives None once the operation is sent, and then each of its results."""
        own = str(next(self._ids))
        inbox = self._inboxes[own] = asyncio.Queue()
        if self._idleness is not None:
            self._idleness.cancel()
        connection = None
        try:
            connection = await asyncio.shield(self._opened)
            if connection is None or self.is_closed:
                raise self._failure
            await connection.send(json.dumps({"type": "subscribe", "id": own, "payload": payload}))
            yield None
            while (message := await inbox.get()) is not None:
                if message["type"] == "complete":
                    return
                is_result = message["type"] == "next"
                yield message["payload"] if is_result else {"errors": message["payload"]}
            raise self._failure
        finally:
            del self._inboxes[own]
            if not self._inboxes and not self.is_closed:
                self._idleness = asyncio.get_running_loop().call_later(_LINGER_SECONDS, self.close)
            if is_stream and connection is not None and not self.is_closed:
                with suppress(ConnectionClosed):
                    await connection.send(json.dumps({"type": "complete", "id": own}))

    async def _read(
        self, connect: Callable[[], Awaitable[ClientConnection]], greeting: Json
    ) -> None:
        try:
            async with await connect() as connection:
                await connection.send(json.dumps({"type": "connection_init", "payload": greeting}))
                async with asyncio.timeout(_GREETING_SECONDS):
                    await connection.recv()
                self._opened.set_result(connection)
                while True:
                    message = json.loads(await connection.recv())
                    if message["type"] == "ping":
                        await connection.send(json.dumps({"type": "pong"}))
                    elif inbox := self._inboxes.get(message.get("id")):
                        inbox.put_nowait(message)
        except Exception as error:  # Each operation raises it.
            self._failure = error

    def _fail_all(self) -> None:
        self.is_closed = True
        if not self._opened.done():
            self._opened.set_result(None)
        for inbox in self._inboxes.values():
            inbox.put_nowait(None)
