"""The service is up while an API process and a worker can both commit and reach Redis."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import NamedTuple

from domain.match.outline import Outline
from projections.index.times import milliseconds
from projections.redis.keyspace import Keyspace
from service.players.subscriptions import Subscriptions
from service.settings.pace import Pace
from service.store.database import Database, DatabaseUnavailable
from service.store.lull import until_tick
from service.store.rewind_alarm import RewindAlarm
from service.store.rows.uptime_rows import Period, UptimeRows
from service.store.time import Now
from service.store.writability import Writability
from service.worker.background import running

_BEAT_MILLISECONDS = 500
_TOLERATED_SKEW_MILLISECONDS = 2000
_SKEW_OVER_SECONDS = 1.5


class Outage(NamedTuple):
    began: int
    ended: int

    def length_since(self, time: int) -> int:
        return max(self.ended - max(self.began, time), 0)


@dataclass(frozen=True)
class Heartbeat:
    """Records that an API process is up. No clock runs out unless some process does."""

    database: Database
    keyspace: Keyspace
    writability: Writability
    subscriptions: Subscriptions
    now: Now

    @asynccontextmanager
    async def beating(self) -> AsyncIterator[None]:
        with closing(UptimeRows(self.database)) as rows:
            await self._beat(rows)
            async with running(partial(_repeat, partial(self._beat, rows))):
                yield

    async def _beat(self, rows: UptimeRows) -> None:
        is_serving = self.keyspace.is_up and not self.subscriptions.draining
        if is_serving and await self.writability.check():
            with suppress(DatabaseUnavailable):
                await rows.beat(milliseconds(self.now()))


async def _repeat(beat: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.gather(beat(), asyncio.sleep(until_tick(_BEAT_MILLISECONDS / 1000)))


@dataclass
class Uptime:
    """Records the periods in which both this worker and an API process were up."""

    database: Database
    keyspace: Keyspace
    writability: Writability
    alarm: RewindAlarm
    pace: Pace
    now: Now

    def __post_init__(self) -> None:
        self.recorded_outage = asyncio.Event()
        """Set in the one worker that wrote an outage down."""
        self._rows = UptimeRows(self.database)
        self._periods: list[Period] = []
        self._confirming = asyncio.Lock()
        self._latest_stamp, self._latest_stamp_seen = 0, 0.0

    @property
    def known_until(self) -> int:
        """Every outage before this time is known. Nothing later may be held against a player."""
        return self._periods[-1].until if self._periods else 0

    def outages_since(self, time: int, outline: Outline) -> list[Outage]:
        """The outages that ended after `time`, oldest first.

        The time before the first start is one, and so is a time for which that match was held.
        While it is held, this refuses, since nobody yet knows how much time it is owed.
        """
        outages = []
        for number, since, _ in reversed(self._periods):
            if since <= time:
                break
            outages.append(Outage(self._periods[number - 1].until if number else 0, since))
        alarm = self.alarm.latest
        alarm.require_not_held(outline)
        if alarm.cleared and alarm.cleared > time and alarm.concerns(outline):
            outages.append(Outage(alarm.raised, alarm.cleared))
        return sorted(outages)

    async def run(self) -> None:
        await _repeat(self.confirm)

    def close(self) -> None:
        self._rows.close()

    async def confirm(self) -> None:
        """Moves `known_until` to now, if the service is up."""
        if self.keyspace.is_up and await self.writability.check():
            with suppress(DatabaseUnavailable):
                async with self._confirming:
                    await self._confirm()

    async def _confirm(self) -> None:
        first = max(len(self._periods) - 1, 0)
        api_beat, periods = await self._rows.read(first)
        if api_beat is None:
            return
        if first and not periods:  # The database was restored to an earlier time.
            self._periods = []
            return
        self._periods[first:] = periods
        now = milliseconds(self.now())
        was_skewed = self._is_left_in_the_future(max(api_beat, self.known_until), now)
        if was_skewed and api_beat > now:
            await self._rows.rewind(api_beat, to=now)
        # After a heartbeat, the API counts as up until the next one is due.
        until = min(now, api_beat + _BEAT_MILLISECONDS)
        gap = until - self.known_until
        is_outage = gap > self.pace.shortest_outage_seconds * 1000
        if not self._periods or is_outage or (was_skewed and gap < -_TOLERATED_SKEW_MILLISECONDS):
            period = Period(len(self._periods), until, until)
            if await self._rows.begin(period):
                self._periods.append(period)
                self.recorded_outage.set()
        elif gap > 0:
            period = self._periods[-1]._replace(until=until)
            await self._rows.prolong(period)
            self._periods[-1] = period

    def _is_left_in_the_future(self, stamp: int, now: int) -> bool:
        """Whether a clock that was fast wrote `stamp`, which would hide outages until that time.

        While the stamp still moves, that clock is still fast, and taking it back would be in vain.
        """
        if stamp != self._latest_stamp:
            self._latest_stamp, self._latest_stamp_seen = stamp, monotonic()
        is_still = monotonic() - self._latest_stamp_seen > _SKEW_OVER_SECONDS
        return is_still and stamp > now + _TOLERATED_SKEW_MILLISECONDS
