"""Sending to a client that may have stopped reading."""

import asyncio
from collections.abc import Callable

from starlette.types import Message, Send

from domain.values.errors import Code, Refusal

FAREWELL_SECONDS = 30.0
"""How long the last message of a stream waits for a slow reader."""


def too_slow() -> Refusal:
    problem = "You read too slowly. Reconnect, and resume from the last version you got."
    return Refusal(Code.RATE_LIMITED, problem, retry_after=1)


class Outlet:
    """Sends messages with backpressure: a send waits while the server's small buffer is full.

    `on_stall` is called once no send has got through for `patience` seconds, or twice that at the
    most, since one timer serves all the messages of such a period.
    """

    __slots__ = ("_on_stall", "_patience", "_send", "_timer", "sent", "waiting")

    def __init__(self, send: Send, patience: float, on_stall: Callable[[], object]) -> None:
        self.waiting = 0
        self._send = send
        self._patience = patience
        self._on_stall = on_stall
        self.sent = 0
        self._timer: asyncio.TimerHandle | None = None

    async def send(self, message: Message) -> None:
        if self._timer is None:
            self._watch()
        self.waiting += 1
        try:
            await self._send(message)
        finally:
            self.waiting -= 1
        self.sent += 1

    def close(self) -> None:
        if self._timer is not None:
            self._timer.cancel()

    def _watch(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(self._patience, self._look, self.sent)

    def _look(self, sent_before: int) -> None:
        if not self.waiting:
            self._timer = None
        elif self.sent == sent_before:
            self._on_stall()
        else:
            self._watch()
