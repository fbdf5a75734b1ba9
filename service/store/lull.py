"""Lets the jobs that poll the stores slow down while no process commits anything."""

import asyncio
import math
import time
from contextlib import suppress

from projections.lists.store import ListStore
from projections.redis.connection import RedisAway
from projections.redis.signals import Signals
from service.store.log import Log

_CHANNEL = "commits"
_ANNOUNCE_SECONDS = 1.0
_QUIET_SECONDS = 3.0
_HEAD_START_SECONDS = 0.02
_TIMER_ERROR_SECONDS = 0.01


def until_tick(period: float) -> float:
    """The seconds until the next multiple of `period`.

    Jobs that wait for it wake the process once between them, and share one round trip to Redis.
    """
    return period - (time.monotonic() + _TIMER_ERROR_SECONDS) % period + _TIMER_ERROR_SECONDS


class Lull:
    """It begins after a few seconds without a commit, and the next one ends it in every process.

    There is none while Redis is away, nor before a signal has been seen to arrive. Jobs still poll
    in a lull, so a lost signal only delays them.
    """

    def __init__(self, log: Log, lists: ListStore, signals: Signals) -> None:
        self._log = log
        self._lists = lists
        self._signals = signals
        self._gets_signals = False
        self._begins_at = 0.0
        self._resting: set[asyncio.Event] = set()

    @property
    def is_on(self) -> bool:
        return self._gets_signals and self._signals.is_up and time.monotonic() > self._begins_at

    def end(self) -> None:
        self._begins_at = time.monotonic() + _QUIET_SECONDS
        for hurry in self._resting:
            hurry.set()

    async def pause(
        self, hurry: asyncio.Event, usual: float, resting: float = 1.0, at_most: float = math.inf
    ) -> None:
        """Waits the `usual` seconds, or up to `resting` in a lull, or until `hurry` is set."""
        seconds = usual
        if self.is_on:
            seconds = until_tick(resting)
            self._resting.add(hurry)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(min(seconds, at_most)):
                    await hurry.wait()
        finally:
            self._resting.discard(hurry)

    async def run(self) -> None:
        """Tells all processes of this one's commits, once a second at most, for ever."""
        with self._signals.listening(_CHANNEL, self._hear):
            while True:
                await self._log.has_appended.wait()
                await asyncio.sleep(_HEAD_START_SECONDS)  # The command is answered first.
                self._log.has_appended.clear()
                self.end()
                with suppress(RedisAway):
                    await self._lists.run(("PUBLISH", _CHANNEL, ""))
                await asyncio.sleep(_ANNOUNCE_SECONDS)

    def _hear(self, _message: bytes | None) -> None:
        self._gets_signals = True
        self.end()
