"""The names of the log's streams, a page at a time, for commands that go through them all."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import NamedTuple

from service.store.tables import Tables

_PAGE = 200
_HEADS = f"""SELECT originator_id, max(originator_version) FROM main.stored_events
    WHERE originator_id > ? GROUP BY originator_id ORDER BY originator_id LIMIT {_PAGE}"""


class Head(NamedTuple):
    stream: str
    version: int

    @property
    def id(self) -> str:
        return self.stream.partition(":")[2]


@dataclass(frozen=True)
class Heads:
    tables: Tables

    async def starting_with(self, prefix: str) -> AsyncIterator[Head]:
        """Each stream whose name starts with `prefix`, in the order of names."""
        async for stream, version in self.tables.walk(_HEADS, prefix):
            if not stream.startswith(prefix):
                return
            yield Head(stream, version)
