"""The ratings in order. Erased players are left out, and banned ones while the ban lasts.

A board lists nobody who has only lost. A game's open board also lists, and shows to strangers, only
those who have finished a rated public match of it.
"""

from datetime import datetime
from typing import NamedTuple

from domain.match.rating import Rating
from projections.index.ratings import OVERALL, Board, read_rating
from projections.index.sql import Execute
from projections.index.times import microseconds

_RATED = """main.index_ratings r WHERE game = ? AND group_name = ? AND NOT EXISTS (
    SELECT 1 FROM main.index_players p
    WHERE p.player = r.player AND hidden_until_us > 0 AND hidden_until_us > ?
)"""


class Ranked(NamedTuple):
    """One row of a leaderboard. Players with equal points share a rank."""

    rank: int | None
    """None at the top of a later page, since the tie may have begun on an earlier one."""
    player: str
    rating: Rating


def leaders(execute: Execute, board: Board, now: datetime, skip: int, count: int) -> list[Ranked]:
    rows = execute(
        f"""SELECT player, rating FROM {_listed(board)}
        ORDER BY points DESC, player DESC LIMIT ? OFFSET ?""",
        [*board, microseconds(now), count, skip],
    )
    found: list[Ranked] = []
    for row, (player, stored) in enumerate(rows, skip + 1):
        rating, rank = read_rating(stored), None if skip and not found else row
        if found and found[-1].rating.points == rating.points:
            rank = found[-1].rank
        found.append(Ranked(rank, player, rating))
    return found


def rating_of(
    execute: Execute, board: Board, now: datetime, player: str, even_unlisted: bool
) -> Rating | None:
    select = f"SELECT rating FROM {_RATED if even_unlisted else _shown(board)} AND player = ?"
    found = execute(select, [*board, microseconds(now), player])
    return read_rating(found[0][0]) if found else None


def next_return(execute: Execute, now: datetime) -> int | None:
    """When the next ban runs out, which changes the boards without any event."""
    until: int | None = execute(
        "SELECT min(hidden_until_us) FROM main.index_players "
        "WHERE hidden_until_us > 0 AND hidden_until_us > ?",
        [microseconds(now)],
    )[0][0]
    return until


def rank_of(execute: Execute, board: Board, now: datetime, rating: Rating) -> int:
    select = f"SELECT count(*) FROM {_listed(board)} AND points > ?"
    return 1 + int(execute(select, [*board, microseconds(now), rating.points])[0][0])


def _listed(board: Board) -> str:
    return f"{_shown(board)} AND wins > 0"


def _shown(board: Board) -> str:
    return f"{_RATED} AND public_matches > 0" if board.group == OVERALL else _RATED
