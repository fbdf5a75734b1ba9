"""The alarm that the log has lost events which were served. It is a row, and never an event.

A server that logged a restore itself would excuse anyone who cut the log short.
"""

import logging
from contextlib import suppress
from typing import NamedTuple

from domain.match.outline import Outline
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from projections.index.times import milliseconds
from service.store.database import DatabaseUnavailable
from service.store.tables import Tables
from service.store.time import Now
from service.telemetry import metrics

_READ = "SELECT raised_ms, found_ms, cleared_ms FROM main.rewind_alarm"
_RAISE = """INSERT INTO main.rewind_alarm VALUES (1, ?, ?, NULL) ON CONFLICT (only_row)
    DO UPDATE SET found_ms = excluded.found_ms, cleared_ms = NULL, raised_ms = CASE
    WHEN rewind_alarm.cleared_ms IS NULL THEN rewind_alarm.raised_ms ELSE excluded.raised_ms END"""
_CLEAR = """INSERT INTO main.rewind_alarm VALUES (1, ?, ?, ?) ON CONFLICT (only_row)
    DO UPDATE SET cleared_ms = excluded.cleared_ms, raised_ms = CASE
    WHEN rewind_alarm.cleared_ms IS NULL THEN rewind_alarm.raised_ms ELSE excluded.raised_ms END"""

logger = logging.getLogger(__name__)


class Alarm(NamedTuple):
    """The latest alarm. Times are milliseconds since 1970."""

    raised: int = 0
    found: int = 0
    """When events were last found missing. A match that was created later has lost none."""
    cleared: int | None = 0

    @property
    def stands(self) -> bool:
        return self.cleared is None

    def concerns(self, outline: Outline) -> bool:
        return outline.signing is not None and milliseconds(outline.created_at) <= self.found

    def require_not_held(self, outline: Outline) -> None:
        if self.stands and self.concerns(outline) and not outline.is_over:
            problem = "This match waits for the operator, since the server has lost some moves."
            raise Refusal(Code.UNAVAILABLE, problem, reason=Reason.MATCH_HELD, retry_after=10)


class RewindAlarm:
    def __init__(self, tables: Tables, now: Now) -> None:
        self.latest = Alarm()
        self._tables = tables
        self._now = now
        self._is_unsaved = False

    async def sound(self) -> None:
        """Raises the alarm here at once, and for other processes when the database takes it."""
        now = milliseconds(self._now())
        self._is_unsaved = True
        self._note(Alarm(now, now, None))
        with suppress(DatabaseUnavailable):
            await self.refresh()

    async def refresh(self) -> Alarm:
        """Learns of an alarm that another process has raised, or the operator has cleared."""
        if self._is_unsaved:
            await self._tables.run((_RAISE, self.latest[:2]))
            self._is_unsaved = False
        before, rows = self.latest, await self._tables.run((_READ, ()))
        if self.latest is before:  # Otherwise this process has learnt of something newer.
            self._note(Alarm(*rows[0]) if rows else Alarm())
        return self.latest

    async def clear(self) -> None:
        self._is_unsaved = False
        await self._tables.run((_CLEAR, [milliseconds(self._now())] * 3))
        await self.refresh()

    def _note(self, alarm: Alarm) -> None:
        if alarm.stands and not self.latest.stands:
            logger.error(
                "The log has lost events that were served, so unfinished signed matches are held. "
                "After a restore or a failover, run `fairtable restored`. Otherwise find the "
                "cause, and run `fairtable dismiss-alarm`."
            )
        self.latest = alarm
        metrics.LOG_REWOUND.set(alarm.stands)
