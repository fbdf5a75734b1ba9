"""Finds players, the newest first."""

from typing import NamedTuple

from projections.index.sql import Execute, marks

_HIGHEST_CHARACTER = "\U0010ffff"
_NAMED = "SELECT player FROM main.index_names WHERE words >= ? AND words < ?"


class Wanted(NamedTuple):
    """What was typed may be a name, a tag, or a name and a tag. Names are folded."""

    name: str
    tag: str | None
    name_before_tag: str


def players(
    execute: Execute, wanted: Wanted, groups: tuple[str, ...], below: int | None, count: int
) -> list[tuple[str, int]]:
    """Finds players, and gives each one's id and cursor.

    With `groups`, it finds only those who have a seat in a match of one of those groups.
    """
    found, values = _NAMED, _range(wanted.name)
    if wanted.tag:
        found += " UNION SELECT player FROM main.index_players t WHERE tag = ?"
        values.append(wanted.tag)
    if wanted.tag and wanted.name_before_tag:
        found += f" AND EXISTS ({_NAMED} AND player = t.player)"
        values += _range(wanted.name_before_tag)
    seated = f"""AND EXISTS (
        SELECT 1 FROM main.index_seats s JOIN main.index_matches USING (match_id)
        WHERE s.player = p.player AND group_name || '' IN ({marks(groups)})
    )"""
    return execute(
        f"""SELECT player, position FROM main.index_players p
        WHERE player IN ({found}) AND position < ? {seated if groups else ""}
        ORDER BY position DESC LIMIT ?""",
        [*values, 2**62 if below is None else below, *groups, count],
    )


def _range(start: str) -> list[str]:
    return [start, start + _HIGHEST_CHARACTER]
