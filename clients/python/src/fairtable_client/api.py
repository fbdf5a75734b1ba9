"""Requests that are sent again until their outcome is known, and streams that resume."""

import asyncio
import logging
import random
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from typing import TypeVar
from uuid import uuid4

from fairtable_proofs.values import Json

from fairtable_client.errors import ApiError, FairtableError
from fairtable_client.transport import Transport

T = TypeVar("T")

_LONGEST_PAUSE_SECONDS = 5
# The mutations whose input type is not named after them.
_INPUT_TYPES = {
    "MatchInput": (
        *("leaveMatch", "cancelMatch", "clearFirstSeat", "declineSeat"),
        *("rematch", "resign", "returnToSeat", "startMatch"),
    ),
    "SeatInput": ("removePlayer", "nameFirstSeat"),
    "RefereeInput": ("abandonMatch", "voidResult"),
}
_ARGUMENT_TYPES = {"proof": "SeatProof!", "signs": "Boolean!"}

logger = logging.getLogger("fairtable_client")


class Api:
    """Sends requests and retries them. The session sets `token` and `mend`."""

    token: Callable[[], Awaitable[str | None]]
    mend: Callable[[str | None, ApiError], Awaitable[bool]]
    """Whether there is another token to try, after one got this refusal."""

    def __init__(self, url: str, retry_seconds: float) -> None:
        self._transport = Transport(url)
        self._retry_seconds = retry_seconds
        self.sitting = 0
        """Counts the changes of player, so that no command of one is sent for the next."""
        self._closed = asyncio.Event()
        self._readers: set[asyncio.Task[None]] = set()

    async def close(self) -> None:
        self._closed.set()
        await self.end_streams()
        await self._transport.close()

    def now(self) -> float:
        """The server's time, in seconds since 1970."""
        return time.time() - self._transport.clock_error

    def require_sitting(self, sitting: int) -> None:
        if sitting != self.sitting:
            raise FairtableError("This client was closed, or has changed player.")

    async def end_streams(self) -> None:
        self.sitting += 1
        for reader in self._readers:
            reader.cancel()
        await asyncio.gather(*self._readers, return_exceptions=True)

    async def keys(self) -> list[Json]:
        return await self._persist(self._transport.keys)

    async def request(self, query: str, variables: Json | None = None) -> Json:
        sitting = self.sitting

        async def ask() -> Json:
            token = await self.token()
            if "input" in (variables or {}):
                self.require_sitting(sitting)
            try:
                return await self._transport.ask(query, variables or {}, token)
            except ApiError as error:
                if not await self.mend(token, error):
                    raise
            return await self._transport.ask(query, variables or {}, await self.token())

        return await self._persist(ask)

    async def request_as(self, token: str | None, query: str, variables: Json) -> Json:
        return await self._persist(lambda: self._transport.ask(query, variables, token))

    async def command(self, name: str, given: Json, selection: str, **beside: object) -> Json:
        """Sends a mutation, with the same `commandId` in every try.

        `beside` are the arguments beside `input`.
        """
        shared = (kind for kind, names in _INPUT_TYPES.items() if name in names)
        types = {"input": next(shared, f"{name[0].upper()}{name[1:]}Input") + "!"}
        types |= {key: _ARGUMENT_TYPES[key] for key, value in beside.items() if value}
        declared = ", ".join(f"${key}: {kind}" for key, kind in types.items())
        passed = ", ".join(f"{key}: ${key}" for key in types)
        query = f"mutation ({declared}) {{ {name}({passed}) {{ {selection}\n}} }}"
        values = {"input": given | {"commandId": given.get("commandId") or str(uuid4())}, **beside}
        return dict((await self.request(query, {key: values[key] for key in types}))[name])

    async def pages(self, query: str, name: str, variables: Json) -> list[Json]:
        """Every node of the paged field `name`. The query takes `$after`."""
        nodes: list[Json] = []
        while True:
            page = (await self.request(query, variables))[name]
            nodes += page["nodes"]
            if not page["pageInfo"]["hasNextPage"]:
                return nodes
            variables = variables | {"after": page["pageInfo"]["endCursor"]}

    async def stream(
        self, query: str, variables: Json, resume: Callable[[Json], Json] = lambda _: {}
    ) -> AsyncGenerator[Json]:
        """Subscribes, and after a break goes on with the variables that `resume` gave last.

        A task of its own reads the socket, so that heartbeats are answered while the caller is
        busy, and `close` can end a stream that nobody is reading.
        """
        if self._closed.is_set():
            return
        inbox: asyncio.Queue[Json | None] = asyncio.Queue()
        reader = asyncio.create_task(self._read(query, variables, resume, inbox.put_nowait))
        self._readers.add(reader)
        reader.add_done_callback(self._readers.discard)
        reader.add_done_callback(lambda _: inbox.put_nowait(None))
        try:
            while (data := await inbox.get()) is not None:
                yield data
            if not reader.cancelled():
                reader.result()
        finally:
            reader.cancel()

    async def _read(
        self,
        query: str,
        variables: Json,
        resume: Callable[[Json], Json],
        deliver: Callable[[Json], None],
    ) -> None:
        failures, deadline = 0, time.monotonic() + self._retry_seconds
        while True:
            token = None
            try:
                token = await self.token()
                async with aclosing(self._transport.subscribe(query, variables, token)) as messages:
                    async for data in messages:
                        deadline = float("inf")  # The address is right, so never give up on it.
                        if data is not None:
                            failures, variables = 0, variables | resume(data)
                            deliver(data)
                return
            except ApiError as error:
                is_renewed = await self.mend(token, error)
                if not (error.is_passing or is_renewed):
                    raise
                failures += 1
                await self._pause(error, failures, deadline)

    async def _persist(self, attempt: Callable[[], Awaitable[T]]) -> T:
        failures, deadline = 0, time.monotonic() + self._retry_seconds
        while not self._closed.is_set():
            try:
                return await attempt()
            except ApiError as error:
                if not error.is_passing:
                    raise
                failures += 1
                await self._pause(error, failures, deadline)
        raise ApiError("The client is closed.", "UNAVAILABLE")

    async def _pause(self, error: ApiError, failures: int, deadline: float) -> None:
        # The random part keeps a server's clients from all coming back at once.
        backoff = min(0.1 * 2 ** min(failures, 10), _LONGEST_PAUSE_SECONDS) * random.uniform(0.5, 1)
        seconds = (error.retry_after or 0) + backoff
        if self._closed.is_set() or time.monotonic() + seconds > deadline:
            raise error
        logger.warning("Trying again after: %s", error)
        with suppress(TimeoutError):
            # Before Python 3.12, `wait_for` could swallow the cancellation that ends a stream.
            async with asyncio.timeout(seconds):
                await self._closed.wait()
