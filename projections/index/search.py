"""Finds matches, the newest first. Each filter leads through a database index that is in that
order, so a page costs the same however long the history.
"""

from datetime import datetime
from typing import NamedTuple

from domain.match.outline import MatchStatus
from projections.index.sql import Execute, marks
from projections.index.times import microseconds

Listed = list[tuple[str, int]]
"""Match ids, each with the position that serves as its cursor."""


class MatchFilter(NamedTuple):
    player: str | None = None
    game: str | None = None
    status: MatchStatus | None = None
    groups: tuple[str, ...] = ()
    """Any of these. Empty for no limit."""
    reference: str | None = None
    created_since: datetime | None = None
    created_before: datetime | None = None
    ended_since: datetime | None = None
    ended_before: datetime | None = None


def matches(execute: Execute, wanted: MatchFilter, below: int | None, count: int) -> Listed:
    """Finds matches, ordered by when the filter's player joined, or else by their creation."""
    terms, values = _terms(wanted)
    if wanted.player is None:
        source, cursor = "main.index_matches m", "m.position"
        order = "created_us DESC, m.position DESC"
        before = """(created_us, m.position) <
            ((SELECT created_us FROM main.index_matches WHERE position = ?), ?)"""
    else:
        source = "main.index_seats s JOIN main.index_matches m ON m.match_id = s.match_id"
        cursor, order, before = "s.position", "s.position DESC", "s.position < ?"
    if below is not None:
        terms.append(before)
        values += [below] * before.count("?")
    return execute(
        f"SELECT m.match_id, {cursor} FROM {source} WHERE {' AND '.join(terms) or 'TRUE'} "
        f"ORDER BY {order} LIMIT ?",
        [*values, count],
    )


def count_matches(execute: Execute, wanted: MatchFilter) -> int:
    terms, values = _terms(wanted)
    seats = "JOIN main.index_seats s ON m.match_id = s.match_id" if wanted.player else ""
    select = (
        f"SELECT count(*) FROM main.index_matches m {seats} WHERE {' AND '.join(terms) or 'TRUE'}"
    )
    return int(execute(select, values)[0][0])


def _terms(wanted: MatchFilter) -> tuple[list[str], list[object]]:
    since, before = wanted.created_since, wanted.created_before
    # SQLite has no statistics to tell it that these narrow the search most. Appending nothing to
    # another column keeps it from leading with that one.
    aside = " || ''" if wanted.player or wanted.reference or wanted.groups else ""
    given: dict[str, object] = {
        "s.player = ?": wanted.player,
        f"m.game{aside} = ?": wanted.game,
        "s.status = ?" if wanted.player else f"m.status{aside} = ?": (
            wanted.status and wanted.status.value
        ),
        "m.reference = ?": wanted.reference,
        "m.created_us >= ?": since and microseconds(since),
        "m.created_us < ?": before and microseconds(before),
        "m.ended_us >= ?": wanted.ended_since and microseconds(wanted.ended_since),
        "m.ended_us < ?": wanted.ended_before and microseconds(wanted.ended_before),
    }
    terms = [term for term, value in given.items() if value is not None]
    values = [value for value in given.values() if value is not None]
    if wanted.groups:
        column = "m.group_name || ''" if wanted.player or wanted.reference else "m.group_name"
        terms.append(f"{column} IN ({marks(wanted.groups)})")
    return terms, [*values, *wanted.groups]
