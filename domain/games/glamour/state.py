"""Where a game stands. Cards are kept by their numbers."""

from enum import StrEnum

from domain.game.vocabulary import Setup
from domain.games.glamour.edition import GlamourEdition
from domain.games.glamour.items import Item, ItemType
from domain.values import Value

GlamourSetup = Setup[GlamourEdition]


class Stage(StrEnum):
    """What the seat whose turn it is has to decide."""

    DRESSING = "DRESSING"
    AT_FORK = "AT_FORK"
    CHOOSING_CASTLE = "CHOOSING_CASTLE"
    OVER = "OVER"


class Ending(StrEnum):
    """What made a round the last. Only the first cause counts."""

    POINTS = "POINTS"
    EMPTY_PILE = "EMPTY_PILE"
    ROUND_LIMIT = "ROUND_LIMIT"


class Princess(Value, frozen=True):
    space: int
    points: int = 0
    outfit: tuple[int, ...] = ()
    hand: tuple[int, ...] = ()


class PileState(Value, frozen=True):
    """`beneath` is in the edition's order. The next top card is drawn from it when needed."""

    top: int | None
    beneath: tuple[int, ...]


class State(Value, frozen=True):
    princesses: tuple[Princess, ...]
    piles: tuple[PileState, ...]
    first_seat: int = 0
    seat: int = 0
    round: int = 0
    stage: Stage = Stage.DRESSING
    swapped: tuple[ItemType, ...] = ()
    steps_left: int = 0
    ending: Ending | None = None

    @property
    def mover(self) -> Princess:
        return self.princesses[self.seat]


def initial_state(setup: GlamourSetup) -> State:
    edition = setup.edition
    piles = (
        PileState(None, tuple(item.number for item in edition.items if item.item_type is item_type))
        for item_type in ItemType
    )
    return State(tuple(Princess(edition.board.ball) for _ in setup.seats), tuple(piles))


def cards(edition: GlamourEdition, numbers: tuple[int, ...]) -> tuple[Item, ...]:
    return tuple([edition.items[number] for number in numbers])


def trends(edition: GlamourEdition, state: State) -> list[Item | None]:
    return [None if pile.top is None else edition.items[pile.top] for pile in state.piles]
