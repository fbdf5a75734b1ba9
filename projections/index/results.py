"""The results that stand. A group's match is rated on the group's board and on the game's."""

from collections.abc import Iterable, Sequence

import msgspec

from domain.match.rating import Rating, Result
from projections.index import ratings, rerating
from projections.index.changes import Change
from projections.index.entries import entries_of
from projections.index.ratings import OVERALL, Board
from projections.index.sql import Execute, Row, among, marks, upsert

TABLES: tuple[str, ...] = (
    "index_results",
    "index_finishes",
    "index_voided",
    "index_ratings",
    "index_reratings",
    "index_corrections",
)


def project(changes: Sequence[Change], execute: Execute) -> None:
    # Voidings come first, so a result that is voided within the batch is never stored.
    for change in changes:
        if match_id := change.voided:
            _void(execute, match_id)
    ends = {end.id: (change, end) for change in changes if (end := change.finished)}
    voided = voided_among(execute, ends)
    by_board: dict[Board, list[tuple[int, Result]]] = {}
    finishes: list[Row] = []
    for change, outline in ends.values():
        if outline.id in voided:
            continue
        if change.is_upgraded:
            result = Result.by_current_rules(outline, entries_of(execute, outline))
        else:
            result = Result.of(outline)
        group = outline.group if result.is_rated else None
        for name in {OVERALL, group or OVERALL}:
            by_board.setdefault(Board(result.game_id, name), []).append((change.position, result))
        is_public = int(result.is_public)
        finishes += [(outline.id, f.player, change.position, is_public) for f in result.finishes]
    upsert(execute, "index_finishes", "match_id, player", "position, is_public", finishes)
    for board, results in by_board.items():
        _add(execute, board, results)
    rerating.go_on(execute)


def voided_among(execute: Execute, match_ids: Iterable[str]) -> set[str]:
    found = among(execute, "SELECT match_id FROM main.index_voided WHERE match_id IN", match_ids)
    return {match_id for (match_id,) in found}


def history(
    execute: Execute, player: str, below: int | None, count: int, private_in: tuple[str, ...] | None
) -> list[tuple[Result, int]]:
    """A player's results, the latest first, each with the log position that is its cursor.

    It has the public matches and the private ones of the given groups, or with no limit all
    matches.
    """
    allowed = "TRUE" if private_in is None else "is_public = 1"
    if private_in:
        group = "SELECT group_name FROM main.index_matches WHERE match_id = f.match_id"
        allowed += f" OR ({group}) IN ({marks(private_in)})"
    found = execute(
        f"""SELECT (
            SELECT result FROM main.index_results WHERE match_id = f.match_id AND group_name = ?
        ), position FROM main.index_finishes f
        WHERE player = ? AND position < ? AND ({allowed}) ORDER BY position DESC LIMIT ?""",
        [OVERALL, player, 2**62 if below is None else below, *(private_in or ()), count],
    )
    return [(ratings.read_result(result), position) for result, position in found]


def _add(execute: Execute, board: Board, results: Sequence[tuple[int, Result]]) -> None:
    players = {f.player for _, result in results if result.is_rated for f in result.finishes}
    current = dict.fromkeys(players, Rating()) | ratings.current(execute, board, players)
    rows = []
    for position, unrated in results:
        result = unrated.rated_from(current) if unrated.is_rated else unrated
        current |= result.ratings_after
        encoded = msgspec.json.encode(result).decode()
        rows.append((result.match_id, board.group, board.game, position, encoded))
    upsert(execute, "index_results", "match_id, group_name", "game, position, result", rows)
    ratings.save(execute, board, current)
    if board.group == OVERALL:
        ratings.count_public(execute, board.game, (result for _, result in results), 1)


def _void(execute: Execute, match_id: str) -> None:
    if execute(
        "INSERT INTO main.index_voided VALUES (?) ON CONFLICT DO NOTHING RETURNING 1", [match_id]
    ):
        execute("DELETE FROM main.index_finishes WHERE match_id = ?", [match_id])
        select = "SELECT game, result FROM main.index_results WHERE match_id = ? AND group_name = ?"
        for game, stored in execute(select, [match_id, OVERALL]):
            ratings.count_public(execute, game, [ratings.read_result(stored)], -1)
        rerating.request(execute, match_id)
