"""The streams that are set aside, each with its first event that can't be read."""

from collections.abc import Iterable, Sequence

from projections.index.changes import Change, Unreadable
from projections.index.sql import Execute, among

TABLES: tuple[str, ...] = ("index_damage",)


def project(changes: Sequence[Change], execute: Execute) -> None:
    for change in changes:
        if isinstance(change.event, Unreadable):
            execute(
                "INSERT INTO main.index_damage VALUES (?, ?) ON CONFLICT DO NOTHING",
                [change.event.stream, change.event.version],
            )


def count(execute: Execute) -> int:
    return int(execute("SELECT count(*) FROM main.index_damage")[0][0])


def everything(execute: Execute) -> dict[str, int]:
    return dict(execute("SELECT stream, version FROM main.index_damage ORDER BY stream"))


def of(execute: Execute, streams: Iterable[str]) -> set[str]:
    """Those of `streams` that are set aside."""
    found = among(execute, "SELECT stream FROM main.index_damage WHERE stream IN", streams)
    return {stream for (stream,) in found}
