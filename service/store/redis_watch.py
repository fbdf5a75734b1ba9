"""Keeps a process's use of Redis in step with the log."""

import asyncio
import logging
from contextlib import suppress

from domain.values.errors import Refusal
from domain.values.formats import NEWEST_FORMAT
from projections.lists.store import ListStore
from projections.redis.connection import RedisAway
from projections.redis.fitness import misconfigurations
from projections.redis.keyspace import Keyspace
from service.settings import Settings
from service.store.log import Log
from service.store.upgrade import Upgrade

_WATCH_SECONDS = 0.5

logger = logging.getLogger(__name__)


class RedisWatch:
    def __init__(
        self, log: Log, keyspace: Keyspace, lists: ListStore, upgrade: Upgrade, settings: Settings
    ) -> None:
        self._log = log
        self._keyspace = keyspace
        self._lists = lists
        self._upgrade = upgrade
        self._generation = keyspace.generation
        self._recovery: int | None = None
        self._missed_until = 0
        self._is_checked = settings.embedded

    async def run(self) -> None:
        """Runs for ever."""
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            await self._keyspace.probe()
            with suppress(RedisAway, Refusal):
                await self._notice_repairs()
                await self._notice_upgrade()
            with suppress(RedisAway):
                await self._check_set_up()

    async def _check_set_up(self) -> None:
        """Once, as soon as Redis can be reached."""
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

    async def _notice_upgrade(self) -> None:
        """A new generation can mean a restore, which may have taken a finished upgrade back."""
        generation = self._keyspace.generation
        if self._upgrade.format < NEWEST_FORMAT or generation != self._generation:
            await self._upgrade.refresh()
            self._generation = generation
        await self._keyspace.use_format(self._upgrade.format)
