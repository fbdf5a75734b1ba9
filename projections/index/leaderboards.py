"""The ratings in order. Erased players are left out, and banned ones while the ban lasts."""

from datetime import datetime
from typing import NamedTuple

from domain.match.rating import Rating
from projections.index.ratings import Board, read_rating
from projections.index.sql import Execute
from projections.index.times import microseconds

_SHOWN = """main.index_ratings r WHERE game = ? AND group_name = ? AND NOT EXISTS (
    SELECT 1 FROM main.index_players p
    WHERE p.player = r.player AND hidden_until_us > 0 AND hidden_until_us > ?
)"""


class Ranked(NamedTuple):
    """One row of a leaderboard. Players with equal points share a rank."""

    rank: int
    player: str
    rating: Rating


def leaders(execute: Execute, board: Board, now: datetime, skip: int, count: int) -> list[Ranked]:
    rows = execute(
        f"SELECT player, rating FROM {_SHOWN} ORDER BY points DESC, player DESC LIMIT ? OFFSET ?",
        [*board, microseconds(now), count, skip],
    )
    found: list[Ranked] = []
    for row, (player, stored) in enumerate(rows, skip + 1):
        rating, rank = read_rating(stored), row
        if found and found[-1].rating.points == rating.points:
            rank = found[-1].rank
        elif skip and not found:
            rank = _rank(execute, board, now, rating)
        found.append(Ranked(rank, player, rating))
    return found


def place_of(execute: Execute, board: Board, now: datetime, player: str) -> Ranked | None:
    select = f"SELECT rating FROM {_SHOWN} AND player = ?"
    for (stored,) in execute(select, [*board, microseconds(now), player]):
        rating = read_rating(stored)
        return Ranked(_rank(execute, board, now, rating), player, rating)
    return None


def next_return(execute: Execute, now: datetime) -> int | None:
    """When the next ban runs out, which changes the boards without any event."""
    until: int | None = execute(
        "SELECT min(hidden_until_us) FROM main.index_players "
        "WHERE hidden_until_us > 0 AND hidden_until_us > ?",
        [microseconds(now)],
    )[0][0]
    return until


def _rank(execute: Execute, board: Board, now: datetime, rating: Rating) -> int:
    select = f"SELECT count(*) FROM {_SHOWN} AND points > ?"
    return 1 + int(execute(select, [*board, microseconds(now), rating.points])[0][0])
