"""The index's projections, in the order that they run."""

from collections.abc import Sequence
from typing import Protocol

from projections.index import (
    damage,
    invitations,
    matches,
    notices,
    open_disputes,
    players,
    results,
    seeks,
)
from projections.index.changes import Change
from projections.index.sql import Execute


class Projection(Protocol):
    TABLES: tuple[str, ...]
    """Emptied when the index is rebuilt, so they may hold only what derives from the log."""

    def project(self, changes: Sequence[Change], execute: Execute) -> None:
        """Runs in the batch's transaction, and must give the same rows however the log is cut.

        It is not told of ordinary moves.
        """


PROJECTIONS: tuple[Projection, ...] = (
    damage,
    matches,
    open_disputes,
    players,
    results,
    seeks,
    invitations,
    notices,
)
