"""How far the index has come. It is saved in the same transaction as the rows."""

from typing import NamedTuple

from projections.index.sql import Execute
from projections.redis.marks import Mark

EMPTYING = Mark(-1)
"""The mark of an index whose tables are being emptied for a rebuild."""


class Progress(NamedTuple):
    steps: int = 0
    """Counts the transactions, so that of two indexers that race, only one commits."""
    mark: Mark = Mark()
    is_upgraded: bool = False
    is_rerating: bool = False
    """Whether the ratings still reflect a result that is voided."""


def read(execute: Execute) -> Progress:
    for steps, position, fingerprint, is_upgraded, is_rerating in execute(
        """SELECT steps, position, fingerprint, is_upgraded,
                EXISTS (SELECT 1 FROM main.index_reratings)
        FROM main.index_progress"""
    ):
        return Progress(steps, Mark(position, fingerprint), bool(is_upgraded), bool(is_rerating))
    return Progress()


def advance(execute: Execute, start: Progress, mark: Mark, is_upgraded: bool) -> bool:
    """Records the index's new place in the log, and locks it until the commit.

    It gives False if another indexer has moved the index from `start`.
    """
    return bool(
        execute(
            """INSERT INTO main.index_progress VALUES (1, ?, ?, ?, ?)
            ON CONFLICT (only_row) DO UPDATE
            SET steps = excluded.steps, position = excluded.position,
                fingerprint = excluded.fingerprint, is_upgraded = excluded.is_upgraded
            WHERE index_progress.steps = ? RETURNING 1""",
            [start.steps + 1, *mark, int(is_upgraded), start.steps],
        )
    )
