"""Takes one kind of chore from the agenda as it falls due, a bounded number at a time."""

import asyncio
import logging
import math
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from domain.values.errors import Code, Refusal
from projections.index.times import milliseconds
from projections.lists import agenda
from projections.lists.agenda import Chore
from projections.lists.store import ListStore
from projections.redis.connection import RedisAway
from projections.redis.keyspace import Keyspace
from service.matches.plugins.set_aside import MatchSetAside
from service.matches.reader import Reader
from service.matches.writer import Writer
from service.settings.pace import Pace
from service.store.lull import Lull
from service.store.time import Now

_CLAIM_MILLISECONDS = 3000
_AFTER_A_FAILURE_MILLISECONDS = 15_000
_SHORTEST_PAUSE_SECONDS = 0.05
_LONGEST_REST_SECONDS = 2.0
# The match has moved on, thanks to a player or another worker, or a restore has taken it back.
_LOST_RACES = (Code.STALE_VERSION, Code.WRONG_STATUS, Code.FORBIDDEN, Code.HISTORY_CHANGED)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Workplace:
    """What every duty works with."""

    keyspace: Keyspace
    lists: ListStore
    reader: Reader
    writer: Writer
    pace: Pace
    now: Now
    lull: Lull


class Duty(ABC):
    chore: Chore
    at_once: int
    look_again_seconds: float

    def __init__(self, workplace: Workplace, wait_seconds: float = 0) -> None:
        self.reader = workplace.reader
        self.writer = workplace.writer
        self.lists = workplace.lists
        self._keyspace = workplace.keyspace
        self._now = workplace.now
        self._lull = workplace.lull
        self.wait = round(wait_seconds * 1000)
        """The milliseconds from a chore's listed time until it is due."""
        self.hurry = asyncio.Event()
        self.has_agenda = True
        self._attending = 0

    @abstractmethod
    async def attend(self, match_id: str) -> None:
        """Does what is due in the match, which may be nothing. It must be safe to repeat."""

    async def present(self, *, expects_work: bool) -> int:
        """The time up to which chores are due."""
        return self.now()

    def now(self) -> int:
        return milliseconds(self._now()) - 1

    async def run(self) -> None:
        next_due, self._attending = None, 0
        resting = min(4 * self.look_again_seconds, _LONGEST_REST_SECONDS)
        async with asyncio.TaskGroup() as tasks:
            while True:
                self.hurry.clear()
                next_due = await self._claim(tasks, next_due)
                left = math.inf if next_due is None else (next_due - self.now()) / 1000
                at_most = max(left, _SHORTEST_PAUSE_SECONDS)
                await self._lull.pause(self.hurry, self.look_again_seconds, resting, at_most)

    @asynccontextmanager
    async def sparing_others(self, match_id: str) -> AsyncIterator[None]:
        """Catches any failure in this match, so that the others go on.

        The match is retried later.
        """
        try:
            yield
        except MatchSetAside:  # That was logged when it happened.
            await self.postpone(match_id, self.now() + _AFTER_A_FAILURE_MILLISECONDS)
        except Exception as error:
            if isinstance(error, Refusal) and error.code in (*_LOST_RACES, Code.UNAVAILABLE):
                return
            if isinstance(error, Refusal) and error.code is Code.NOT_FOUND:
                logger.warning("The worker can't open match %s. %s", match_id, error.message)
            else:
                logger.exception("The worker failed at match %s, and will try again.", match_id)
            await self.postpone(match_id, self.now() + _AFTER_A_FAILURE_MILLISECONDS)

    async def postpone(self, match_id: str, due: int) -> None:
        with suppress(RedisAway):
            await agenda.postpone(self.lists, self.chore, match_id, due - self.wait)

    async def _claim(self, tasks: asyncio.TaskGroup, expected: int | None) -> int | None:
        """Starts on what is due, and returns when the next chore is."""
        expects_work = expected is not None and expected <= self.now()
        until = await self.present(expects_work=expects_work) - self.wait
        room, claim = self.at_once - self._attending, None
        if not room:
            return expected
        with suppress(RedisAway):
            again_at = until + _CLAIM_MILLISECONDS
            claim = await agenda.claim(self._keyspace, self.chore, until, room, again_at)
        self.has_agenda = claim is not None
        if claim is None:
            return None
        for match_id in claim.match_ids:
            self._attending += 1
            tasks.create_task(self._attend(match_id))
        return None if claim.next_time is None else claim.next_time + self.wait

    async def _attend(self, match_id: str) -> None:
        try:
            async with self.sparing_others(match_id):
                await self.attend(match_id)
        finally:
            if self._attending == self.at_once:
                self.hurry.set()
            self._attending -= 1
