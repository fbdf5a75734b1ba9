"""The service's source of the time, which tests replace."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from service.store.database import Database, DatabaseThreads, DatabaseUnavailable

Now = Callable[[], datetime]

_ASK_SECONDS = 2.0
_NOTABLE_SKEW_SECONDS = 5.0

logger = logging.getLogger(__name__)


def system_time() -> datetime:
    return datetime.fromtimestamp(time.time(), UTC)


class DatabaseClock:
    """Postgres's time, so that all processes agree whatever their machines' clocks say.

    Between two readings it follows the monotonic clock, which nobody can set.
    """

    def __init__(self, database: Database, threads: DatabaseThreads) -> None:
        self._database = database
        self._threads = threads
        self._offset = time.time() - time.monotonic()
        self._is_skewed = False

    def now(self) -> datetime:
        return datetime.fromtimestamp(time.monotonic() + self._offset, UTC)

    async def run(self) -> None:
        """Keeps the clock in step with Postgres's, for ever."""
        while True:
            await asyncio.sleep(_ASK_SECONDS)
            with suppress(DatabaseUnavailable):
                await self.adjust()

    async def adjust(self) -> None:
        """Corrects the clock by the least amount that fits a reading, so a slow reply adds no
        jitter.
        """
        lowest, highest = await self._threads.run(self._possible_offsets)
        self._offset = min(max(self._offset, lowest), highest)
        skew = (system_time() - self.now()).total_seconds()
        was_skewed, self._is_skewed = self._is_skewed, abs(skew) > _NOTABLE_SKEW_SECONDS
        if self._is_skewed and not was_skewed:
            logger.warning("This machine's clock is %+.0f s off Postgres's, which is used.", skew)

    def _possible_offsets(self) -> tuple[float, float]:
        with self._database.transaction(writes=False) as execute:
            asked = time.monotonic()
            ((seconds,),) = execute("SELECT extract(epoch FROM clock_timestamp())::float8")
            return seconds - time.monotonic(), seconds - asked
