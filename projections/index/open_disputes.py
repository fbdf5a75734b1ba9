"""The disputes that await a ruling."""

from collections.abc import Collection, Sequence

from domain.streams.disputes import DisputeOpened, DisputeResolved
from projections.index.changes import Change
from projections.index.sql import Execute, marks, upsert

TABLES: tuple[str, ...] = ("index_open_disputes",)


def project(changes: Sequence[Change], execute: Execute) -> None:
    for position, event, *_ in changes:
        if isinstance(event, DisputeOpened):
            row = (event.dispute_id, event.match_id, position)
            upsert(execute, "index_open_disputes", "dispute_id", "match_id, position", [row])
        elif isinstance(event, DisputeResolved):
            execute("DELETE FROM main.index_open_disputes WHERE dispute_id = ?", [event.dispute_id])


def page(
    execute: Execute, groups: Collection[str], above: int | None, count: int
) -> list[tuple[str, str, int]]:
    """Open disputes, the oldest first, each as its match, its id and its position in the log.

    With `groups`, it gives only those about a match of one of them.
    """
    group = "SELECT group_name FROM main.index_matches WHERE match_id = d.match_id"
    allowed = f"({group}) IN ({marks(groups)})" if groups else "TRUE"
    return execute(
        f"""SELECT match_id, dispute_id, position FROM main.index_open_disputes d
        WHERE position > ? AND {allowed} ORDER BY position LIMIT ?""",
        [above or 0, *groups, count],
    )
