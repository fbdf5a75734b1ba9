"""Group commit: appends that come at about the same time share one commit."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence

from eventsourcing.persistence import Notification

from domain.values.events import Event

_LARGEST_GROUP = 256
_FULL_GROUP = 12
"""A group of this size is not kept waiting, since a larger one would save little more."""
_SPLIT_FROM = 20
_GATHERING_SECONDS = 0.01
_RECENT_GROUPS = 4

Group = Sequence[Sequence[Event]]
Outcome = list[Notification] | Exception


class Groups:
    def __init__(self, commit: Callable[[Group], Awaitable[Sequence[Outcome]]]) -> None:
        self._commit = commit
        self._queue: list[tuple[Sequence[Event], asyncio.Future[list[Notification]]]] = []
        self._recent_sizes: deque[int] = deque(maxlen=_RECENT_GROUPS)
        self._expected = 0
        self._gathered = asyncio.Event()
        self._committing: asyncio.Task[None] | None = None

    def add(self, events: Sequence[Event]) -> Awaitable[list[Notification]]:
        done: asyncio.Future[list[Notification]] = asyncio.get_running_loop().create_future()
        self._queue.append((events, done))
        if len(self._queue) >= self._expected:
            self._gathered.set()
        if self._committing is None:
            self._committing = asyncio.create_task(self._commit_queue())
        return done

    async def drain(self) -> None:
        if self._committing is not None:
            await self._committing

    async def _commit_queue(self) -> None:
        is_first = True
        try:
            while self._queue:
                await self._let_group_form()
                size = len(self._queue)
                # The loop would be idle while they all commit. Now it answers one half meanwhile.
                if is_first and size >= _SPLIT_FROM:
                    size //= 2
                await self._commit_group(min(size, _LARGEST_GROUP))
                is_first = False
        finally:
            self._committing = None

    async def _let_group_form(self) -> None:
        """Waits a moment for as many appends as recent groups had, to share their round trips."""
        self._expected = min(max(self._recent_sizes, default=0), _FULL_GROUP)
        if (waiting := len(self._queue)) < self._expected:
            self._gathered.clear()
            timer = asyncio.get_running_loop().call_later(_GATHERING_SECONDS, self._gathered.set)
            await self._gathered.wait()
            timer.cancel()
            if len(self._queue) == waiting:  # The rush is over.
                self._recent_sizes.clear()

    async def _commit_group(self, size: int) -> None:
        group = [item for item in self._queue[:size] if not item[1].done()]
        del self._queue[:size]
        outcomes: Sequence[Outcome]
        try:
            outcomes = await self._commit([events for events, _ in group]) if group else []
        except Exception as error:
            outcomes = [error] * len(group)
        self._recent_sizes.append(len(group))
        for (_, done), outcome in zip(group, outcomes, strict=True):
            if done.done():
                continue
            if isinstance(outcome, Exception):
                done.set_exception(outcome)
            else:
                done.set_result(outcome)
