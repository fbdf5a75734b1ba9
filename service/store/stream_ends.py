"""Reads many streams in one query: whole, or their ends as the log stood at a position."""

from collections.abc import Iterable, Mapping
from operator import itemgetter

from eventsourcing.persistence import Notification

from service.store.tables import Tables


class StreamEnds:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        is_postgres = tables.database.dialect == "postgres"
        # Adding nothing keeps the database from searching by position instead of by stream.
        self._position = "notification_id + 0" if is_postgres else "e.rowid + 0"
        self._if_confirmed = "AND main.is_confirmed()" if is_postgres else ""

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
        rows = await self._tables.run((sql, values)) if versions else []
        for row in sorted(rows, key=itemgetter(1)):
            found.setdefault(row[0], []).append(Notification(*row))
        return found
