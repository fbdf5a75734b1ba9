"""Deletes the words of commands that failed.

Words are stored before their event. When that commit's outcome is unknown, only the log can tell
later whether they are needed.
"""

import asyncio
import time
from contextlib import suppress

from service.store.database import DatabaseUnavailable
from service.store.log import Log
from service.store.rows.text_rows import LONGEST_UNSETTLED_SECONDS, TextRows

_LOOK_SECONDS = 5.0


class UnsettledWords:
    def __init__(self, rows: TextRows, log: Log) -> None:
        self._rows = rows
        self._log = log
        self._waiting_since: dict[str, float] = {}

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            with suppress(DatabaseUnavailable):
                await self.settle()

    async def settle(self, patience: float = LONGEST_UNSETTLED_SECONDS) -> None:
        """Deletes words whose place in the log went to another event, or has stayed empty."""
        await self._rows.settle()
        now, known = time.monotonic(), self._waiting_since
        self._waiting_since = {one: known.get(one, now) for one in await self._rows.unsettled()}
        if due := [one for one, since in self._waiting_since.items() if now - since >= patience]:
            # A commit that waits for a standby can't be seen yet. It would hold this up.
            await self._log.rehearse(with_rows=False)
            for digest in due:
                await self._rows.give_up(digest)
