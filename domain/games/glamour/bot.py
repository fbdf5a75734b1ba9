"""A bot that collects one colour, follows the trends until it has, and hurries to the ball."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from domain.game.vocabulary import Move
from domain.games.glamour.board import DIE, FASHION_CASTLES, PLUS_TWO_STEPS, Board, SpaceKind
from domain.games.glamour.items import SLOT, Colour, Item, ItemType, points_at_the_ball
from domain.games.glamour.moves import TakeRoad, VisitCastle, Wear
from domain.games.glamour.table import GlamourTable, Pile

_STEPS_FORESEEN = 12
_PATIENCE = 0.9
"""What a gain is still worth if it takes one more step to reach."""
_WORTH_OF_A_NEW_CARD = (0.5, 1.0, 2.5, 6.0)
"""A card's worth in points, by how many other types she already owns in its colour."""
_WORTH_OF_A_DEEP_PILE = 0.05
"""The worth of each card left in a pile.

Emptying one would end the game before a good outfit pays.
"""
_WORTH_OF_A_STEP = 0.2


def choose(
    board: Board, seat: int, table: GlamourTable, moves: Sequence[Move], rng: Random
) -> Move:
    outlook = _Outlook(board, seat, table)
    worths = [outlook.of_move(move) for move in moves]
    best = max(worths)
    return rng.choice([move for move, worth in zip(moves, worths, strict=True) if worth == best])


class _Outlook:
    """What things are worth to one seat, if the cards on the table stay as they are."""

    def __init__(self, board: Board, seat: int, table: GlamourTable) -> None:
        self._board = board
        self._table = table
        self._mine = table.wardrobes[seat]
        self._taken = {other.space for other in table.wardrobes if other.seat != seat}
        self._owned = {
            (item.item_type, item.colour): item for item in (*self._mine.outfit, *self._mine.hand)
        }
        self._types_in = Counter(colour for _, colour in self._owned)
        self._full_set = self._colour_of_a_full_set()
        trends = [pile.trend for pile in table.piles]
        self._best_outfit = [
            self._best_card(worn, trend)
            for worn, trend in zip(self._mine.outfit, trends, strict=True)
        ]
        self._gains: dict[SpaceKind, float] = {
            SpaceKind.BALL: points_at_the_ball(self._best_outfit, trends),
            **{
                kind: self._of_pile(table.piles[SLOT[item_type]])
                for kind, item_type in FASHION_CASTLES.items()
            },
        }
        self._known: dict[tuple[int, int, int], float] = {}

    def of_move(self, move: Move) -> float:
        match move:
            case Wear():
                wanted = self._best_outfit[SLOT[move.item.item_type]]
                return 1 if move.item.colour is wanted.colour else -1
            case TakeRoad():
                return self._of_entering(move.space, self._table.steps - 1, _STEPS_FORESEEN)
            case VisitCastle():
                return self._of_entering(move.space, -1, _STEPS_FORESEEN)
        return 0

    def _colour_of_a_full_set(self) -> Colour | None:
        """Among equal colours she picks the one that she wears most, so she never swaps back and
        forth.
        """
        full = [colour for colour in Colour if self._types_in[colour] == len(ItemType)]
        worn = [item.colour for item in self._mine.outfit]
        return max(full, key=worn.count, default=None)

    def _best_card(self, worn: Item, trend: Item | None) -> Item:
        colour = self._full_set or (trend or worn).colour
        return self._owned.get((worn.item_type, colour), worn)

    def _of_pile(self, pile: Pile) -> float:
        worth = _WORTH_OF_A_DEEP_PILE * pile.count
        top = pile.trend
        if top and not self._full_set and (top.item_type, top.colour) not in self._owned:
            worth += _WORTH_OF_A_NEW_CARD[self._types_in[top.colour]]
        return worth

    def _of_entering(self, number: int, steps_left: int, foresight: int) -> float:
        """The greatest worth that can be reached from this space.

        `steps_left` is -1 beyond the current move.
        """
        if foresight == 0:
            return 0
        key = (number, steps_left, foresight)
        if key not in self._known:
            gain = self._gains.get(self._board.spaces[number].kind, 0)
            if steps_left == 0:
                self._known[key] = gain + self._of_stopping(number, foresight)
            else:
                self._known[key] = gain + self._of_leaving(number, steps_left, foresight)
        return self._known[key]

    def _of_leaving(self, number: int, steps: int, foresight: int) -> float:
        roads = self._board.spaces[number].roads
        left = max(steps - 1, -1)
        return _PATIENCE * max(self._of_entering(road, left, foresight - 1) for road in roads)

    def _of_stopping(self, number: int, foresight: int) -> float:
        if number in self._taken:
            return _WORTH_OF_A_STEP + self._of_leaving(number, 1, foresight)
        match self._board.spaces[number].kind:
            case SpaceKind.PLUS_TWO:
                bonus = _WORTH_OF_A_STEP * PLUS_TWO_STEPS
                return bonus + self._of_leaving(number, PLUS_TWO_STEPS, foresight)
            case SpaceKind.DICE:
                bonus = _WORTH_OF_A_STEP * sum(DIE) / len(DIE)
                return bonus + self._of_leaving(number, 0, foresight)
            case SpaceKind.CARRIAGE:
                return self._of_entering(self._board.ball, -1, foresight)
            case SpaceKind.CASTLE:
                piles = self._table.piles
                return max(self._of_entering(pile.space, -1, foresight) for pile in piles)
        return self._of_leaving(number, 0, foresight)
