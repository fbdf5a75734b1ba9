"""Each player's rating on each board."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import msgspec

from domain.match.rating import Rating, Result
from projections.index.sql import Execute, among, upsert

OVERALL = ""
"""In place of a group, for the board that counts all of a game's rated matches."""

read_result = msgspec.json.Decoder(Result).decode
read_rating = msgspec.json.Decoder(Rating).decode


class Board(NamedTuple):
    game: str
    group: str = OVERALL


def current(execute: Execute, board: Board, players: Iterable[str]) -> dict[str, Rating]:
    found = among(
        execute,
        "SELECT player, rating FROM main.index_ratings "
        "WHERE game = ? AND group_name = ? AND player IN",
        players,
        *board,
    )
    return {player: read_rating(rating) for player, rating in found}


def of_player(execute: Execute, player: str) -> list[tuple[Board, Rating]]:
    select = (
        "SELECT game, group_name, rating FROM main.index_ratings WHERE player = ? ORDER BY 1, 2"
    )
    return [
        (Board(game, group), read_rating(one)) for game, group, one in execute(select, [player])
    ]


def save(execute: Execute, board: Board, ratings: Mapping[str, Rating]) -> None:
    """Stores ratings. A player without a rated match gets no row."""
    among(
        execute,
        "DELETE FROM main.index_ratings WHERE game = ? AND group_name = ? AND player IN",
        [player for player, rating in ratings.items() if not rating.matches],
        *board,
    )
    rows = (
        (*board, player, rating.points, rating.wins, msgspec.json.encode(rating).decode())
        for player, rating in ratings.items()
        if rating.matches
    )
    upsert(execute, "index_ratings", "game, group_name, player", "points, wins, rating", rows)


def count_public(execute: Execute, game: str, results: Iterable[Result], each: int) -> None:
    """Adds `each` to the count of its contenders' rated public matches, for each such result."""
    shown = (result for result in results if result.is_rated and result.is_public)
    counts = Counter(player for result in shown for player in result.contenders)
    update = """UPDATE main.index_ratings SET public_matches = public_matches + ?
        WHERE game = ? AND group_name = ? AND player IN"""
    for count in set(counts.values()):
        players = [player for player in counts if counts[player] == count]
        among(execute, update, players, count * each, *Board(game))
