"""Answers that take long to work out, such as records and audits."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from service.limits.pacing import Turnstile

T = TypeVar("T")

_AT_ONCE = 4
_CROWD = 8
_KEPT_SECONDS = 2.0


@dataclass
class _Answer:
    task: asyncio.Task[Any]
    askers: int = 0


class DearAnswers:
    """Works an answer out once for all who ask meanwhile, and only a few answers at a time.

    An answer that a crowd waited for is also kept a little longer, for the rest of the crowd. So it
    must hold no names or words.
    """

    def __init__(self, turnstile: Turnstile) -> None:
        self._turnstile = turnstile
        self._places = asyncio.Semaphore(_AT_ONCE)
        self._answers: dict[Hashable, _Answer] = {}

    async def shared(self, key: Hashable | None, work: Callable[[], Awaitable[T]]) -> T:
        """Works with an equal key must give the same answer. With no key, nothing is shared."""
        if key is None:
            return await self._in_turn(work)
        if (answer := self._answers.get(key)) is None:
            answer = self._answers[key] = _Answer(asyncio.create_task(self._in_turn(work)))
            answer.task.add_done_callback(lambda _: self._finish(key))
        answer.askers += 1
        result: T = await asyncio.shield(answer.task)
        await self._turnstile.wait()  # Each asker still has to encode and send it.
        return result

    async def _in_turn(self, work: Callable[[], Awaitable[T]]) -> T:
        async with self._places:
            return await work()

    def _finish(self, key: Hashable) -> None:
        task, askers = self._answers[key].task, self._answers[key].askers
        if task.cancelled() or task.exception() or askers < _CROWD:
            del self._answers[key]
        else:
            asyncio.get_running_loop().call_later(_KEPT_SECONDS, self._answers.pop, key)
