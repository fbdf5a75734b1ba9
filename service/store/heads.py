"""The names of the log's streams, a page at a time, for commands that go through them all."""

from collections.abc import AsyncIterator
from contextlib import closing
from functools import partial
from typing import NamedTuple

from service.store.database import Database, DatabaseThreads

_PAGE = 200
_HEADS = f"""SELECT originator_id, max(originator_version) FROM stored_events
    WHERE originator_id > ? GROUP BY originator_id ORDER BY originator_id LIMIT {_PAGE}"""


class Head(NamedTuple):
    stream: str
    version: int

    @property
    def id(self) -> str:
        return self.stream.partition(":")[2]


async def stream_heads(database: Database, prefix: str = "") -> AsyncIterator[Head]:
    """Each stream whose name starts with `prefix`, in the order of names."""
    with closing(DatabaseThreads(1, "index")) as threads:
        after = prefix
        while page := await threads.run(partial(_page, database, after)):
            for head in page:
                if not head.stream.startswith(prefix):
                    return
                yield head
            after = page[-1].stream


def _page(database: Database, after: str) -> list[Head]:
    with database.transaction(writes=False) as execute:
        return [Head(*row) for row in execute(_HEADS, [after])]
