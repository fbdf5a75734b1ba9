"""The matches whose rules had to be interrupted. The log can't say, so no rebuild touches them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from service.store.database import Database, Row

_SAVE = """INSERT INTO main.matches_set_aside VALUES (?, ?, ?, ?) ON CONFLICT (match_id)
    DO UPDATE SET interruptions = excluded.interruptions
    WHERE matches_set_aside.interruptions < excluded.interruptions"""


class SetAsideRow(NamedTuple):
    match_id: str
    game: str
    """Its id and rules version."""
    method: str
    interruptions: int


@dataclass(frozen=True)
class SetAsideRows:
    """The table of hung matches. It is synchronous, to work while the event loop is stuck."""

    database: Database

    def read(self) -> list[SetAsideRow]:
        rows = self._run("SELECT * FROM main.matches_set_aside ORDER BY match_id", (), writes=False)
        return [SetAsideRow(*row) for row in rows]

    def save(self, row: SetAsideRow) -> None:
        self._run(_SAVE, row)

    def delete(self, match_id: str) -> None:
        self._run("DELETE FROM main.matches_set_aside WHERE match_id = ?", [match_id])

    def _run(self, sql: str, parameters: Sequence[object], *, writes: bool = True) -> list[Row]:
        with self.database.transaction(writes=writes) as execute:
            return execute(sql, parameters)
