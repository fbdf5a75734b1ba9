"""A board, its cards, and when the game ends (GL-2, GL-13)."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from domain.game.vocabulary import Edition
from domain.games.glamour.board import Board, SpaceKind
from domain.games.glamour.items import Colour, Item, ItemType
from domain.values import doc

MAX_SEATS = 4


class GlamourEdition(Edition, frozen=True, kw_only=True):
    """The board and cards of a Glamour match."""

    goal_points: Annotated[int, doc("The score that makes the current round the last.")]
    round_limit: Annotated[int, doc("The round that is the last, if no earlier one was.")]
    board: Annotated[Board, doc("The spaces and roads.")]
    items: Annotated[tuple[Item, ...], doc("Every card. Their order is not that of any pile.")]


def summary(edition: GlamourEdition) -> Iterator[str]:
    board = edition.board
    kinds = Counter(space.kind for space in board.spaces)
    forks = sum(len(space.roads) > 1 for space in board.spaces)
    yield f"{len(board.spaces)} spaces, {forks} of them forks, on a canvas of {board.size}"
    yield "kinds of space: " + ", ".join(f"{kinds[kind]} {kind}" for kind in SpaceKind)
    yield f"{len(edition.items)} cards"
    for item_type in ItemType:
        colours = Counter(item.colour for item in edition.items if item.item_type is item_type)
        yield f"{item_type.word}: " + ", ".join(f"{colours[c]} {c.lower()}" for c in Colour)
    yield f"ends on {edition.goal_points} points, an empty pile, or round {edition.round_limit}"
