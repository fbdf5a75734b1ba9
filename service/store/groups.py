"""Group commit: appends that queue up during one commit all go into the next."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence

from eventsourcing.persistence import Notification

from domain.values.events import Event

_LARGEST_GROUP = 256
_BUSY_SECONDS = 0.1
"""How long the loop counts as busy after two appends have met in the queue."""
_GATHERING_SECONDS = 0.02
_RETURN_SECONDS = 0.002
_QUIET_ROUNDS = 10
"""About as many rounds of the event loop as a move takes outside the queue."""

Group = Sequence[Sequence[Event]]
Outcome = list[Notification] | Exception


class Groups:
    def __init__(self, commit: Callable[[Group], Awaitable[Sequence[Outcome]]]) -> None:
        self._commit = commit
        self._queue: list[tuple[Sequence[Event], asyncio.Future[list[Notification]]]] = []
        self._busy_until = 0.0
        self._last_size = 0
        self._committing: asyncio.Task[None] | None = None

    def add(self, events: Sequence[Event]) -> Awaitable[list[Notification]]:
        done: asyncio.Future[list[Notification]] = asyncio.get_running_loop().create_future()
        self._queue.append((events, done))
        if self._committing is None:
            self._committing = asyncio.create_task(self._commit_queue())
        return done

    async def drain(self) -> None:
        if self._committing is not None:
            await self._committing

    async def _commit_queue(self) -> None:
        try:
            while self._queue:
                if len(self._queue) > 1:
                    self._busy_until = time.monotonic() + _BUSY_SECONDS
                if time.monotonic() < self._busy_until:
                    await self._let_group_form()
                await self._commit_group()
        finally:
            self._committing = None

    async def _let_group_form(self) -> None:
        """Waits while a busy loop keeps adding to the queue. A group shares its round trips."""
        until, quiet_rounds = time.monotonic() + _GATHERING_SECONDS, 0
        # The clients of the last group are likely to send their next moves in a moment.
        if len(self._queue) * 2 < self._last_size:
            await asyncio.sleep(_RETURN_SECONDS)
        while quiet_rounds < _QUIET_ROUNDS and time.monotonic() < until:
            if (size := len(self._queue)) >= _LARGEST_GROUP:
                return
            await asyncio.sleep(0)
            quiet_rounds = quiet_rounds + 1 if len(self._queue) == size else 0

    async def _commit_group(self) -> None:
        group = [item for item in self._queue[:_LARGEST_GROUP] if not item[1].done()]
        del self._queue[:_LARGEST_GROUP]
        self._last_size = len(group)
        outcomes: Sequence[Outcome]
        try:
            outcomes = await self._commit([events for events, _ in group]) if group else []
        except Exception as error:
            outcomes = [error] * len(group)
        for (_, done), outcome in zip(group, outcomes, strict=True):
            if done.done():
                continue
            if isinstance(outcome, Exception):
                done.set_exception(outcome)
            else:
                done.set_result(outcome)
