"""After a voiding, works out the ratings that there would be had the match never been played.

That can reach every later result, so it goes a page at a time, one voiding after another, while
the index moves on. The corrected ratings wait in `index_corrections` until the last page.
"""

import msgspec

from domain.match.rating import Rating
from projections.index import ratings
from projections.index.ratings import Board, read_rating, read_result
from projections.index.sql import Execute, among, upsert

_PAGE = 1000
_ONE = "match_id = ? AND group_name = ?"


def request(execute: Execute, match_id: str) -> None:
    execute(
        """INSERT INTO main.index_reratings
        SELECT match_id, group_name, game, 0 FROM main.index_results WHERE match_id = ?""",
        [match_id],
    )


def go_on(execute: Execute) -> None:
    """Rates one page of results again after a voiding."""
    for match_id, group, game, reached in execute(
        """SELECT match_id, group_name, game, reached FROM main.index_reratings
        ORDER BY reached DESC, match_id, group_name LIMIT 1"""
    ):
        board, key = Board(game, group), [match_id, group]
        after = reached or _take_out(execute, match_id, board)
        if after and (after := _rate_again(execute, board, after)):
            execute(f"UPDATE main.index_reratings SET reached = ? WHERE {_ONE}", [after, *key])
            return
        corrected = execute("DELETE FROM main.index_corrections RETURNING player, rating")
        ratings.save(execute, board, {player: read_rating(new) for player, new in corrected})
        execute(f"DELETE FROM main.index_reratings WHERE {_ONE}", key)


def _take_out(execute: Execute, match_id: str, board: Board) -> int | None:
    """Deletes the voided result, and returns its position if it was rated."""
    ((position, stored),) = execute(
        f"DELETE FROM main.index_results WHERE {_ONE} RETURNING position, result",
        [match_id, board.group],
    )
    result = read_result(stored)
    _correct(execute, result.ratings_before)
    return position if result.is_rated else None


def _rate_again(execute: Execute, board: Board, after: int) -> int | None:
    """Rates those whom the voiding reaches, through any chain of opponents. None at the end."""
    page = execute(
        f"""SELECT position, result FROM main.index_results
        WHERE game = ? AND group_name = ? AND position > ? ORDER BY position LIMIT {_PAGE}""",
        [*board, after],
    )
    results = [(position, read_result(stored)) for position, stored in page]
    players = {player for _, result in results for player in result.ratings_before}
    known = among(
        execute, "SELECT player, rating FROM main.index_corrections WHERE player IN", players
    )
    corrected = {player: read_rating(rating) for player, rating in known}
    rows = []
    for position, result in results:
        if corrected.keys() & result.ratings_before.keys():
            before = {p: corrected.get(p, old) for p, old in result.ratings_before.items()}
            rated = result.rated_from(before)
            corrected |= rated.ratings_after
            encoded = msgspec.json.encode(rated).decode()
            rows.append((rated.match_id, board.group, board.game, position, encoded))
    upsert(execute, "index_results", "match_id, group_name", "game, position, result", rows)
    _correct(execute, corrected)
    return page[-1][0] if len(page) == _PAGE else None


def _correct(execute: Execute, corrected: dict[str, Rating]) -> None:
    rows = ((player, msgspec.json.encode(rating).decode()) for player, rating in corrected.items())
    upsert(execute, "index_corrections", "player", "rating", rows)
