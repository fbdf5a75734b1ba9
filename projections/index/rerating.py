"""After voidings, works out the ratings that there would be had those matches never been played.

That can reach every later result, so a pass goes through a board a page at a time, from its
earliest voided result, while the index moves on. The ratings so far wait in `index_corrections`,
and the voided results stay in place, until the last page. So a pass can start over when another
voiding comes in behind it, and all of a board's voidings share it.
"""

from collections.abc import Collection, Sequence

import msgspec

from domain.match.rating import Rating, Result
from projections.index import ratings
from projections.index.ratings import Board, read_rating, read_result
from projections.index.sql import Execute, among, upsert

_PAGE = 1000
_OF_BOARD = "game = ? AND group_name = ?"


def request(execute: Execute, match_id: str) -> None:
    execute(
        """INSERT INTO main.index_reratings
        SELECT match_id, group_name, game, 0 FROM main.index_results WHERE match_id = ?""",
        [match_id],
    )


def go_on(execute: Execute) -> None:
    """Rates up to a page of results again. One board is finished before the next is begun."""
    room = _PAGE
    while room and (
        waiting := execute(
            "SELECT game, group_name FROM main.index_reratings ORDER BY reached DESC, 1, 2 LIMIT 1"
        )
    ):
        room -= _go_on_in(execute, Board(*waiting[0]), room)


def _go_on_in(execute: Execute, board: Board, most: int) -> int:
    """Takes the board's pass further, and gives the number of results that it went through."""
    voided = execute(
        """SELECT position, reached FROM main.index_reratings v
        JOIN main.index_results USING (match_id, group_name) WHERE v.game = ? AND group_name = ?""",
        board,
    )
    positions = {position for position, _ in voided}
    after = max(reached for _, reached in voided)
    if not after or any(position <= after for position, reached in voided if not reached):
        execute("DELETE FROM main.index_corrections")
        after = min(positions) - 1
    page = execute(
        f"""SELECT position, result FROM main.index_results
        WHERE {_OF_BOARD} AND position > ? ORDER BY position LIMIT ?""",
        [*board, after, most],
    )
    _rate_again(execute, board, [(at, read_result(stored)) for at, stored in page], positions)
    if len(page) == most:
        execute(
            f"UPDATE main.index_reratings SET reached = ? WHERE {_OF_BOARD}", [page[-1][0], *board]
        )
    else:
        _finish(execute, board)
    return len(page)


def _rate_again(
    execute: Execute, board: Board, results: Sequence[tuple[int, Result]], voided: Collection[int]
) -> None:
    """A player's first result in a pass, voided or not, has the rating to start from."""
    players = {player for _, result in results for player in result.ratings_before}
    known = among(
        execute, "SELECT player, rating FROM main.index_corrections WHERE player IN", players
    )
    so_far: dict[str, Rating] = {player: read_rating(rating) for player, rating in known}
    rows = []
    for position, result in results:
        stored = result.ratings_before
        before = {player: so_far.setdefault(player, old) for player, old in stored.items()}
        if position in voided:
            continue
        rated = result if before == stored else result.rated_from(before)
        so_far |= rated.ratings_after
        if rated is not result:
            rows.append((rated.match_id, board.group, board.game, position, _encoded(rated)))
    upsert(execute, "index_results", "match_id, group_name", "game, position, result", rows)
    corrections = ((player, _encoded(rating)) for player, rating in so_far.items())
    upsert(execute, "index_corrections", "player", "rating", corrections)


def _finish(execute: Execute, board: Board) -> None:
    corrected = execute("DELETE FROM main.index_corrections RETURNING player, rating")
    ratings.save(execute, board, {player: read_rating(new) for player, new in corrected})
    done = execute(f"DELETE FROM main.index_reratings WHERE {_OF_BOARD} RETURNING match_id", board)
    delete = "DELETE FROM main.index_results WHERE group_name = ? AND match_id IN"
    among(execute, delete, [match_id for (match_id,) in done], board.group)


def _encoded(value: Rating | Result) -> str:
    return msgspec.json.encode(value).decode()
