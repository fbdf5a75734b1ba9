"""Whether a move could commit now. A database that answers queries may still take none."""

import asyncio
import logging
import time
from contextlib import suppress

from projections.redis.connection import RedisAway
from projections.redis.keyspace import Keyspace
from projections.redis.scripts import Script
from service.store.database import Database, DatabaseUnavailable
from service.store.log import Log
from service.telemetry import metrics

_FRESH_SECONDS = 0.3

# A full disk shows only when rows are added, and an idle process adds none. So a process whose
# append failed tells the others, and then each tries with rows too.
_SHARE_DOUBT = Script("""
    if args[1] == '1' then redis.call('SET', root .. 'append-failed', 1, 'PX', 3000) end
    return redis.call('EXISTS', root .. 'append-failed')
""")

logger = logging.getLogger(__name__)


class Writability:
    def __init__(self, database: Database, log: Log, keyspace: Keyspace) -> None:
        self._dialect = database.dialect
        self._log = log
        self._keyspace = keyspace
        self._checking = asyncio.Lock()
        self._is_writable = True
        self._fresh_until = 0.0

    async def check(self) -> bool:
        """Whether a move could commit now. It also updates `fairtable_store_writable`."""
        async with self._checking:
            if time.monotonic() >= self._fresh_until:
                self._note(self._has_just_committed() or await self._rehearse())
            return self._is_writable

    def _has_just_committed(self) -> bool:
        is_recent = time.monotonic() - self._log.appended_at < _FRESH_SECONDS
        return is_recent and not self._log.is_failing

    async def _rehearse(self) -> bool:
        is_in_doubt = self._log.is_failing
        with suppress(RedisAway):
            is_in_doubt = bool(await self._keyspace.run(_SHARE_DOUBT, int(is_in_doubt)))
        try:
            await self._log.rehearse(with_rows=is_in_doubt)
        except DatabaseUnavailable:
            return False
        return True

    def _note(self, is_writable: bool) -> None:
        if is_writable and not self._is_writable:
            logger.info("The database takes commits again.")
        elif self._is_writable and not is_writable:
            logger.warning("The database takes no commits. Clocks will get this time back.")
        self._is_writable, self._fresh_until = is_writable, time.monotonic() + _FRESH_SECONDS
        metrics.STORE_WRITABLE.labels(self._dialect).set(is_writable)
