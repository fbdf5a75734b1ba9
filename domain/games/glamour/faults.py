"""What would break a game in an edition."""

from collections.abc import Iterator

from domain.game.interface import Fault
from domain.games.glamour.board import LANDMARKS, Board, Space
from domain.games.glamour.edition import MAX_SEATS, GlamourEdition
from domain.games.glamour.items import Item, ItemType
from domain.games.glamour.road_faults import road_faults, space_place

MAX_SPACES = 200
MAX_ROADS = 6
MAX_CANVAS = 10_000
MAX_ITEMS = 400
MAX_NAME_LENGTH = 60
MAX_GOAL_POINTS = 1000
MAX_ROUND_LIMIT = 1000
MIN_ITEMS_OF_A_TYPE = MAX_SEATS + 1


def edition_faults(edition: GlamourEdition) -> Iterator[Fault]:
    yield from _outside("goalPoints", edition.goal_points, 1, MAX_GOAL_POINTS)
    yield from _outside("roundLimit", edition.round_limit, 1, MAX_ROUND_LIMIT)
    yield from _board_faults(edition.board)
    yield from _item_faults(edition.items)


def _board_faults(board: Board) -> Iterator[Fault]:
    yield from _outside("board.size", board.size, 1, MAX_CANVAS)
    count = len(board.spaces)
    if count > MAX_SPACES:
        yield Fault("board.spaces", f"has {count} spaces, and at most {MAX_SPACES} are allowed")
        return
    yield from _layout_faults(board)
    faults = list(_landmark_faults(board))
    for index, space in enumerate(board.spaces):
        faults += _misnumbered(space_place(index), space.number, index)
        faults += _exit_faults(f"{space_place(index)}.roads", space, count)
    # Roads can be followed only once each of them leads somewhere.
    yield from faults or road_faults(board)


def _layout_faults(board: Board) -> Iterator[Fault]:
    first_at: dict[tuple[int, int], int] = {}
    for index, space in enumerate(board.spaces):
        place = space_place(index)
        if board.size > 0:
            yield from _outside(f"{place}.x", space.x, 0, board.size)
            yield from _outside(f"{place}.y", space.y, 0, board.size)
        first = first_at.setdefault((space.x, space.y), index)
        if first != index:
            yield Fault(place, f"lies on top of space {first}; give it another x or y")


def _landmark_faults(board: Board) -> Iterator[Fault]:
    for kind in LANDMARKS:
        found = [index for index, space in enumerate(board.spaces) if space.kind is kind]
        if not found:
            yield Fault("board.spaces", f"has no {kind} space, and needs exactly one")
        for index in found[1:]:
            yield Fault(f"{space_place(index)}.kind", f"space {found[0]} is the {kind} already")


def _exit_faults(place: str, space: Space, count: int) -> Iterator[Fault]:
    roads = space.roads
    if not roads:
        yield Fault(place, "is a dead end; give it a road to another space")
    elif len(roads) > MAX_ROADS:
        yield Fault(place, f"has {len(roads)} roads, and at most {MAX_ROADS} are allowed")
    else:
        for index, road in enumerate(roads):
            if not 0 <= road < count:
                yield Fault(f"{place}[{index}]", f"there is no space {road}")
            elif road in roads[:index]:
                yield Fault(f"{place}[{index}]", f"repeats the road to space {road}")


def _item_faults(items: tuple[Item, ...]) -> Iterator[Fault]:
    if len(items) > MAX_ITEMS:
        yield Fault("items", f"has {len(items)} cards, and at most {MAX_ITEMS} are allowed")
        return
    for index, item in enumerate(items):
        yield from _misnumbered(f"items[{index}]", item.number, index)
        if not (item.name.strip() and len(item.name) <= MAX_NAME_LENGTH):
            yield Fault(f"items[{index}].name", f"must have 1 to {MAX_NAME_LENGTH} characters")
    for item_type in ItemType:
        count = sum(item.item_type is item_type for item in items)
        if count < MIN_ITEMS_OF_A_TYPE:
            yield Fault(
                "items",
                f"has too few {item_type} cards: {count}, where {MAX_SEATS} outfits and a pile "
                f"need {MIN_ITEMS_OF_A_TYPE}",
            )


def _misnumbered(place: str, number: int, index: int) -> Iterator[Fault]:
    if number != index:
        yield Fault(f"{place}.number", f"is {number}, but must be {index}: numbers count up from 0")


def _outside(place: str, value: int, lowest: int, highest: int) -> Iterator[Fault]:
    if not lowest <= value <= highest:
        yield Fault(place, f"is {value}, but must be from {lowest} to {highest}")
