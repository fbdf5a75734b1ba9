"""Faults in where the roads lead, on a board whose roads all end at a space."""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush

from domain.game.interface import Fault
from domain.games.glamour.board import DIE, FASHION_CASTLES, PLUS_TWO_STEPS, Board, Space, SpaceKind
from domain.games.glamour.edition import MAX_SEATS

_Hops = dict[int, int]
"""The spaces that one space leads to, each with the number of other princesses that this takes."""

_STEPS_GIVEN = {SpaceKind.PLUS_TWO: (PLUS_TWO_STEPS,), SpaceKind.DICE: DIE}


def space_place(number: int) -> str:
    return f"board.spaces[{number}]"


def road_faults(board: Board) -> Iterator[Fault]:
    ball = board.ball
    reached = {space.number for space in board.onward_from(ball)}
    for space in board.spaces:
        if space.number not in reached:
            yield Fault(space_place(space.number), "can't be reached from the ball")
        if all(ahead.number != ball for ahead in board.onward_from(space.number)):
            yield Fault(space_place(space.number), "has no way back to the ball")
    yield from _loop_faults(
        (_roads_outside_castles(space) for space in board.spaces),
        lambda spaces: f"is on a circuit that misses all fashion castles: {spaces}",
    )
    yield from _loop_faults(
        (_next_stops(board, space) for space in board.spaces),
        lambda spaces: (
            "is on an endless chain: +2 spaces, dice spaces and other princesses could send "
            f"a princess round {spaces} for ever"
        ),
    )


def _roads_outside_castles(space: Space) -> _Hops:
    return {} if space.kind in FASHION_CASTLES else dict.fromkeys(space.roads, 0)


def _next_stops(board: Board, space: Space) -> _Hops:
    """Where a princess who stops here may stop next in the same turn (GL-6, GL-7)."""
    stops = dict.fromkeys(space.roads, 1)
    given = _STEPS_GIVEN.get(space.kind, ())
    ahead = {space.number}
    for steps in range(1, max(given, default=0) + 1):
        ahead = {road for number in ahead for road in board.spaces[number].roads}
        if steps in given:
            stops.update(dict.fromkeys(ahead, 0))
    return stops


def _loop_faults(hops: Iterable[_Hops], problem: Callable[[str], str]) -> Iterator[Fault]:
    """A fault for each loop, but none that starts from a space which an earlier fault names."""
    graph = list(hops)
    named: set[int] = set()
    for start in range(len(graph)):
        if start not in named and (loop := _loop_through(graph, start)):
            named.update(loop)
            yield Fault(space_place(start), problem(" > ".join(map(str, loop))))


def _loop_through(graph: list[_Hops], start: int) -> tuple[int, ...] | None:
    """The way back to `start` that takes the fewest other princesses, if a match has that many."""
    queue: list[tuple[int, int, tuple[int, ...]]] = [(0, 0, (start,))]
    best: dict[int, tuple[int, int]] = {}
    while queue:
        others, length, path = heappop(queue)
        if length and path[-1] == start:
            return path
        for stop, needed in graph[path[-1]].items():
            cost = (others + needed, length + 1)
            if cost < best.get(stop, (MAX_SEATS, 0)):
                best[stop] = cost
                heappush(queue, (*cost, (*path, stop)))
    return None
