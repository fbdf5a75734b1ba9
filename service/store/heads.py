"""The names of the log's streams, a page at a time, for commands that go through them all."""

from collections.abc import AsyncIterator
from functools import partial
from typing import NamedTuple

from service.store.database import Database, DatabaseThreads

_PAGE = 200
_HEADS = f"""SELECT originator_id, max(originator_version) FROM main.stored_events
    WHERE originator_id > ? GROUP BY originator_id ORDER BY originator_id LIMIT {_PAGE}"""


class Head(NamedTuple):
    stream: str
    version: int

    @property
    def id(self) -> str:
        return self.stream.partition(":")[2]


class Heads:
    def __init__(self, database: Database, threads: DatabaseThreads) -> None:
        self._database = database
        self._threads = threads

    async def starting_with(self, prefix: str) -> AsyncIterator[Head]:
        """Each stream whose name starts with `prefix`, in the order of names."""
        after = prefix
        while page := await self._threads.run(partial(self._page, after)):
            for head in page:
                if not head.stream.startswith(prefix):
                    return
                yield head
            after = page[-1].stream

    def _page(self, after: str) -> list[Head]:
        with self._database.transaction(writes=False) as execute:
            return [Head(*row) for row in execute(_HEADS, [after])]
