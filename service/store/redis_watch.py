"""Keeps a process's use of Redis in step with the log."""

import asyncio
import logging
from contextlib import suppress

from domain.values.errors import Refusal
from projections.lists.store import ListStore
from projections.redis.connection import RedisAway
from projections.redis.fitness import misconfigurations
from projections.redis.keyspace import Keyspace
from service.settings import Settings
from service.store.log import Log
from service.store.lull import until_tick

_WATCH_SECONDS = 0.5
_OLD_KEYS_SECONDS = 60.0
_OLD_KEYS_AGAIN_SECONDS = 2.0

logger = logging.getLogger(__name__)


class RedisWatch:
    def __init__(self, log: Log, keyspace: Keyspace, lists: ListStore, settings: Settings) -> None:
        self._log = log
        self._keyspace = keyspace
        self._lists = lists
        self._recovery: int | None = None
        self._missed_until = 0
        self._is_checked = settings.embedded

    async def run(self) -> None:
        """Probes Redis for ever, and notes when it can be trusted again after an outage."""
        while True:
            await asyncio.sleep(until_tick(_WATCH_SECONDS))
            await self._keyspace.probe()
            with suppress(RedisAway, Refusal):
                await self._notice_repairs()
            with suppress(RedisAway):
                await self._check_set_up()

    async def sweep_older_formats(self) -> None:
        """Deletes earlier releases' keys, and again while their processes still make new ones."""
        while True:
            is_clean = False
            with suppress(RedisAway):
                is_clean = not await self._keyspace.sweep_older_formats()
            await asyncio.sleep(_OLD_KEYS_SECONDS if is_clean else _OLD_KEYS_AGAIN_SECONDS)

    async def _check_set_up(self) -> None:
        """Warns of a wrongly configured Redis, once, as soon as it can be reached."""
        if not self._is_checked:
            for problem in await misconfigurations(self._keyspace):
                logger.warning("%s", problem)
            self._is_checked = True

    async def _notice_repairs(self) -> None:
        """After an outage, Redis is trusted again once the follower has passed what it missed."""
        keyspace, recovery = self._keyspace, self._keyspace.recoveries
        if not (keyspace.is_up and keyspace.is_behind):
            return
        if recovery != self._recovery:
            self._missed_until = await self._log.last_position()
            self._recovery = recovery
        progress, _ = await self._lists.run()
        if progress.followed.position >= self._missed_until:
            keyspace.note_repaired(recovery)
