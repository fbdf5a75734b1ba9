"""A row for each match, and for each person in it. An ordinary move changes neither."""

from collections.abc import Iterable, Sequence

from domain.match.outline import Outline
from projections.index.changes import Change
from projections.index.sql import Execute, Row, among, upsert
from projections.index.summaries import read_summary, summary_of
from projections.index.times import microseconds
from projections.redis.marks import Mark

TABLES: tuple[str, ...] = ("index_matches", "index_seats", "index_former_seats")

_COLUMNS = "position, created_us, game, group_name, reference, rated, status, summary, ended_us"


def project(changes: Sequence[Change], execute: Execute) -> None:
    latest: dict[str, Outline] = {}
    created: dict[str, int] = {}
    seated: dict[tuple[str, str], int | None] = {}
    left: set[Row] = set()
    for change in changes:
        position, _, before, after, _ = change
        if before is None or after is None:
            continue
        latest[after.id] = after
        if before.version == 0:
            created[after.id] = position
        were, are = set(before.people), set(after.people)
        seated |= {(after.id, player): position if player in are else None for player in were ^ are}
        left |= {(player, after.id) for player in were - are}
    older = latest.keys() - created.keys()
    created |= among(
        execute, "SELECT match_id, position FROM main.index_matches WHERE match_id IN", older
    )
    rows = (_row(outline, created[match_id]) for match_id, outline in latest.items())
    upsert(execute, "index_matches", "match_id", _COLUMNS, rows)
    _seat(execute, seated, latest)
    upsert(execute, "index_former_seats", "player, match_id", "", left)
    for status in {latest[match_id].status for match_id in older}:
        moved = [match_id for match_id in older if latest[match_id].status is status]
        among(
            execute, "UPDATE main.index_seats SET status = ? WHERE match_id IN", moved, status.value
        )


def summaries(execute: Execute, match_ids: Iterable[str]) -> dict[str, Outline]:
    """Each match's outline as of the last entry that was more than an ordinary move."""
    found = among(
        execute, "SELECT match_id, summary FROM main.index_matches WHERE match_id IN", match_ids
    )
    return {match_id: read_summary(summary) for match_id, summary in found}


def left_by(execute: Execute, player: str) -> list[str]:
    """The matches that a player left or was removed from, and did not return to."""
    found = execute(
        """SELECT match_id FROM main.index_former_seats f WHERE player = ? AND NOT EXISTS (
            SELECT 1 FROM main.index_seats WHERE match_id = f.match_id AND player = f.player
        ) ORDER BY match_id""",
        [player],
    )
    return [match_id for (match_id,) in found]


def unfinished(execute: Execute) -> tuple[Mark, list[str]]:
    """The index's place in the log, and the summaries of the readable, unfinished matches then."""
    mark, found = Mark(), []
    for position, text in execute(
        """SELECT position, fingerprint FROM main.index_progress UNION ALL
        SELECT NULL, summary FROM main.index_matches WHERE status IN ('WAITING', 'PLAYING')
        AND NOT EXISTS (SELECT 1 FROM main.index_damage WHERE stream = 'match:' || match_id)"""
    ):
        if position is None:
            found.append(text)
        else:
            mark = Mark(position, text)
    return mark, found


def _row(outline: Outline, created: int) -> Row:
    return (
        outline.id,
        created,
        microseconds(outline.created_at),
        outline.opened.game_id,
        outline.group,
        outline.reference,
        int(outline.is_for_rating),
        outline.status.value,
        summary_of(outline),
        microseconds(outline.at) if outline.is_over else None,
    )


def _seat(
    execute: Execute, seated: dict[tuple[str, str], int | None], latest: dict[str, Outline]
) -> None:
    """Stores who sits in a match.

    `seated` has the log position at which each player sat down, or None for one who left.
    """
    rows = []
    for (match_id, player), position in seated.items():
        if position is None:
            execute(
                "DELETE FROM main.index_seats WHERE match_id = ? AND player = ?", [match_id, player]
            )
        else:
            rows.append((match_id, player, position, latest[match_id].status.value))
    upsert(execute, "index_seats", "match_id, player", "position, status", rows)
