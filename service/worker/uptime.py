"""The service is up while an API process and a worker both reach the database and Redis."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from typing import NamedTuple

from projections.lists.agenda import milliseconds
from service.app import App
from service.store.database import DatabaseUnavailable
from service.store.uptime_rows import Period, UptimeRows
from service.worker.background import running

_BEAT_MILLISECONDS = 500


class Outage(NamedTuple):
    began: int
    ended: int

    def length_since(self, time: int) -> int:
        return max(self.ended - max(self.began, time), 0)


@asynccontextmanager
async def heartbeat(app: App) -> AsyncIterator[None]:
    """For each process that serves the API. No clock runs out unless one of them beats."""

    async def beat() -> None:
        if app.keyspace.is_up and not app.subscriptions.draining:
            with suppress(DatabaseUnavailable):
                await table.beat(milliseconds(app.now()))

    with closing(UptimeRows(app.database)) as table:
        await beat()
        async with running(partial(_repeat, beat)):
            yield


async def _repeat(beat: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.gather(beat(), asyncio.sleep(_BEAT_MILLISECONDS / 1000))


class Uptime:
    """A worker's part: it joins its own pulse to the API's, and notes the gaps."""

    def __init__(self, app: App, table: UptimeRows) -> None:
        self.recorded_outage = asyncio.Event()
        """Set in the one worker that wrote an outage down."""
        self._app = app
        self._table = table
        self._periods: list[Period] = []
        self._confirming = asyncio.Lock()

    @property
    def known_until(self) -> int:
        """Every outage before this time is known. Nothing later may be held against a player."""
        return self._periods[-1].until if self._periods else 0

    def outages_since(self, time: int) -> list[Outage]:
        """Those that ended after `time`, oldest first. The first lasts until the first start."""
        outages = []
        for number, since, _ in reversed(self._periods):
            if since <= time:
                break
            outages.append(Outage(self._periods[number - 1].until if number else 0, since))
        return outages[::-1]

    async def run(self) -> None:
        await _repeat(self.confirm)

    async def confirm(self) -> None:
        """Moves `known_until` to now, if the service is up."""
        if self._app.keyspace.is_up:
            with suppress(DatabaseUnavailable):
                async with self._confirming:
                    await self._confirm()

    async def _confirm(self) -> None:
        first = max(len(self._periods) - 1, 0)
        api_beat, periods = await self._table.read(first)
        if api_beat is None:
            return
        if first and not periods:  # The database was restored to an earlier time.
            self._periods = []
            return
        self._periods[first:] = periods
        # A heartbeat vouches for the API until the next one is due.
        until = min(milliseconds(self._app.now()), api_beat + _BEAT_MILLISECONDS)
        gap = until - self.known_until
        if not self._periods or gap > self._app.settings.pace.shortest_outage_seconds * 1000:
            period = Period(len(self._periods), until, until)
            if await self._table.begin(period):
                self._periods.append(period)
                self.recorded_outage.set()
        elif gap > 0:
            period = self._periods[-1]._replace(until=until)
            await self._table.prolong(period)
            self._periods[-1] = period
