"""The disputes that await a ruling."""

from collections.abc import Collection, Sequence

from domain.streams.disputes import DisputeOpened, DisputeResolved
from projections.index.changes import Change
from projections.index.sql import Execute, upsert

TABLES: tuple[str, ...] = ("index_open_disputes",)


def project(changes: Sequence[Change], execute: Execute) -> None:
    for position, event, *_ in changes:
        if isinstance(event, DisputeOpened):
            row = (event.dispute_id, event.match_id, position)
            upsert(execute, "index_open_disputes", "dispute_id", "match_id, position", [row])
        elif isinstance(event, DisputeResolved):
            execute("DELETE FROM main.index_open_disputes WHERE dispute_id = ?", [event.dispute_id])


def everything(execute: Execute) -> list[tuple[str, str, int]]:
    """Every open dispute, as its match, its id and the log position at which it was opened."""
    return execute("SELECT match_id, dispute_id, position FROM main.index_open_disputes")


def in_groups(
    execute: Execute, groups: Collection[str], above: int | None, count: int
) -> list[tuple[str, str, int]]:
    """As `everything`, for a page of those in the groups' matches, the oldest first."""
    return execute(
        f"""SELECT match_id, dispute_id, d.position
        FROM main.index_open_disputes d JOIN main.index_matches USING (match_id)
        WHERE d.position > ? AND group_name IN ({", ".join("?" * len(groups))})
        ORDER BY d.position LIMIT ?""",
        [above or 0, *groups, count],
    )
