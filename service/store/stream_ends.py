"""Reads many streams in one query: whole, or their ends as the log stood at a position."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from operator import itemgetter

from eventsourcing.persistence import InterfaceError, Notification, OperationalError
from eventsourcing.utils import retry

from service.store.database import Database, DatabaseThreads, Row


class StreamEnds:
    def __init__(self, database: Database, threads: DatabaseThreads) -> None:
        self._database = database
        self._threads = threads
        # Adding nothing keeps the database from searching by position instead of by stream.
        self._position = "notification_id + 0" if database.dialect == "postgres" else "e.rowid + 0"
        self._if_confirmed = "AND main.is_confirmed()" if database.dialect == "postgres" else ""

    async def last(self, streams: Iterable[str], until: int) -> dict[str, Notification]:
        latest = f"""= (
            SELECT originator_version FROM main.stored_events e
            WHERE originator_id = stream AND {self._position} <= {until:d}
            ORDER BY originator_version DESC LIMIT 1
        )"""
        found = await self._select(dict.fromkeys(streams, 0), latest)
        return {stream: events[0] for stream, events in found.items()}

    async def since(self, versions: Mapping[str, int], until: int) -> dict[str, list[Notification]]:
        """Each stream's events from that version on."""
        return await self._select(versions, f">= since AND {self._position} <= {until:d}")

    async def whole(self, streams: Iterable[str]) -> dict[str, list[Notification]]:
        """All of each stream as it is now, even of one that is empty."""
        empty: dict[str, list[Notification]] = {stream: [] for stream in streams}
        return empty | await self._select(dict.fromkeys(empty, 1), ">= since")

    async def _select(
        self, versions: Mapping[str, int], test: str
    ) -> dict[str, list[Notification]]:
        found: dict[str, list[Notification]] = {}
        sql = f"""WITH wanted (stream, since) AS (VALUES {", ".join(["(?, ?)"] * len(versions))})
            SELECT stream, originator_version, topic, state, {self._position}
            FROM wanted CROSS JOIN main.stored_events e
            WHERE originator_id = stream AND originator_version {test} {self._if_confirmed}"""
        values = [part for pair in versions.items() for part in pair]
        rows = await self._threads.run(partial(self._rows, sql, values)) if versions else []
        for row in sorted(rows, key=itemgetter(1)):
            found.setdefault(row[0], []).append(Notification(*row))
        return found

    @retry((InterfaceError, OperationalError), max_attempts=10, wait=0.2)
    def _rows(self, sql: str, values: Sequence[object]) -> list[Row]:
        with self._database.transaction(writes=False) as execute:
            return execute(sql, values)
