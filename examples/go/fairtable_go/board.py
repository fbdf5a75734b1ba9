"""A board is a text with one mark for each point, row by row from the top."""

from math import isqrt

EMPTY, BLACK, WHITE = ".", "X", "O"


def neighbours(board: str, point: int) -> list[int]:
    size = isqrt(len(board))
    beside = [other for other in (point - 1, point + 1) if other // size == point // size]
    return [other for other in (*beside, point - size, point + size) if 0 <= other < len(board)]


def region(board: str, point: int) -> tuple[set[int], set[str]]:
    """The connected points that have this one's mark, and the other marks that they touch."""
    points, touched, queue = {point}, set(), [point]
    while queue:
        for other in neighbours(board, queue.pop()):
            if board[other] != board[point]:
                touched.add(board[other])
            elif other not in points:
                points.add(other)
                queue.append(other)
    return points, touched


def marked(board: str, points: set[int], mark: str) -> str:
    return "".join(mark if point in points else old for point, old in enumerate(board))


def captives(board: str, point: int, stone: str) -> set[int]:
    board = marked(board, {point}, stone)
    rivals = [other for other in neighbours(board, point) if board[other] not in (EMPTY, stone)]
    groups = (region(board, rival) for rival in rivals)
    return {each for points, touched in groups if EMPTY not in touched for each in points}


def broken_rule(board: str, point: int, stone: str, earlier: str | None) -> str | None:
    if board[point] != EMPTY:
        return "GO-1"
    if any(board[other] == EMPTY for other in neighbours(board, point)):
        return None
    after = marked(marked(board, {point}, stone), captives(board, point, stone), EMPTY)
    if EMPTY not in region(after, point)[1]:
        return "GO-2"
    return "GO-3" if after == earlier else None


def area(board: str, stone: str) -> int:
    empty, total = {point for point, mark in enumerate(board) if mark == EMPTY}, board.count(stone)
    while empty:
        points, touched = region(board, min(empty))
        empty -= points
        total += len(points) if touched == {stone} else 0
    return total
