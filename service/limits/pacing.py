"""Keeps one request from holding the event loop, and counts the work that it causes.

A request may work for one slice of time in each round of the loop, however many tasks it has. Long
work calls `pause_if_due` as it goes, which costs a cheap request next to nothing.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextvars import ContextVar
from functools import cached_property
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_SLICE_SECONDS = 0.004
_WOKEN_AT_ONCE = 32
_AT_ONCE = 8
_THROUGH_AT_ONCE = 16


_rounds: dict[asyncio.AbstractEventLoop, object] = {}


def _this_round() -> object:
    """An object that stands for the event loop's present round."""
    loop = asyncio.get_running_loop()
    if loop not in _rounds:
        _rounds[loop] = object()
        loop.call_soon(_rounds.pop, loop)
    return _rounds[loop]


class Work:
    """One request's work, shared by all of its tasks."""

    def __init__(self) -> None:
        self.folding_points = 0
        self.answering_points = 0
        """These two count work beyond the estimate. A subscription pays only for replaying entries.
        """
        self._round: object = None
        self._slice_ends = 0.0
        self._is_watching = False
        self.places: asyncio.Semaphore | None = None
        """Limits how many of its store calls run at once, so it can't take every connection. It has
        none until it runs several tasks.
        """

    @cached_property
    def _waiting(self) -> deque[asyncio.Future[None]]:
        return deque()

    def take_folding_points(self) -> int:
        points, self.folding_points = self.folding_points, 0
        return points

    @property
    def has_time(self) -> bool:
        now = time.perf_counter()
        if self._round is not (this_round := _this_round()):
            self._round, self._slice_ends = this_round, now + _SLICE_SECONDS
            return True
        return now < self._slice_ends

    async def wait_for_time(self) -> None:
        is_new = True
        while not self.has_time:
            turn = asyncio.get_running_loop().create_future()
            (self._waiting.append if is_new else self._waiting.appendleft)(turn)
            is_new = False
            self._watch_for_next_round()
            await turn

    def _watch_for_next_round(self) -> None:
        if not self._is_watching:
            self._is_watching = True
            asyncio.get_running_loop().call_soon(self._next_round)

    def _next_round(self) -> None:
        self._is_watching = False
        for _ in range(min(_WOKEN_AT_ONCE, len(self._waiting))):
            if not (turn := self._waiting.popleft()).done():
                turn.set_result(None)
        if self._waiting:
            self._watch_for_next_round()


class Turnstile:
    """Lets only a few readers through in each round of the event loop, so that a crowd of them
    can't hold up a command, which takes many rounds.
    """

    def __init__(self) -> None:
        self._places = asyncio.Semaphore(_THROUGH_AT_ONCE)

    async def wait(self) -> None:
        await self._places.acquire()
        asyncio.get_running_loop().call_soon(self._places.release)


_work: ContextVar[Work | None] = ContextVar("work", default=None)


def begin_work() -> Work:
    """What this task does from now on, and the tasks that it starts, count as one request."""
    work = Work()
    _work.set(work)
    return work


def current_work() -> Work:
    return _work.get() or begin_work()


async def pause_if_due() -> None:
    await current_work().wait_for_time()


async def each_of(
    items: Sequence[T], do: Callable[[T], Awaitable[R]], at_once: int = _AT_ONCE
) -> list[R]:
    """Like `gather`, but a few at a time."""
    found: list[R] = []
    work = current_work()
    work.places = work.places or asyncio.Semaphore(_AT_ONCE)
    for start in range(0, len(items), at_once):
        await work.wait_for_time()
        found += await asyncio.gather(*map(do, items[start : start + at_once]))
    return found
