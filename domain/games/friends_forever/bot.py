"""A sensible bot. Only a Foe's gems decide who wins; colours decide second place (FF-14)."""

from collections.abc import Sequence
from random import Random

from domain.game.vocabulary import Move
from domain.games.friends_forever.edition import GameSetup
from domain.games.friends_forever.moves import ChoosePartner, GiveGem, OfferGem
from domain.games.friends_forever.pieces import Colour, colour_of
from domain.games.friends_forever.rules import FINISHERS_GEMS
from domain.games.friends_forever.table import Box, FriendsForeverTable

# A princess this far behind the leader is taken to have no chance of the finisher's gems.
_OUT_OF_THE_RACE = 8


def bot_move(
    setup: GameSetup, seat: int, table: FriendsForeverTable, moves: Sequence[Move], rng: Random
) -> Move:
    """The move that costs least, with ties drawn."""
    costs = [_cost(setup, seat, table, move) for move in moves]
    least = min(costs)
    return rng.choice([move for move, cost in zip(moves, costs, strict=True) if cost == least])


def _cost(setup: GameSetup, seat: int, table: FriendsForeverTable, move: Move) -> tuple[float, ...]:
    own = colour_of(setup, seat)
    match move:
        case GiveGem(colour, receiver):
            helps_her = colour is colour_of(setup, receiver)
            return (_prospects(table, receiver), colour is own, helps_her)
        case ChoosePartner(partner):
            gains_own = _holds(table.boxes[partner], own)
            helps_her = _holds(table.boxes[seat], colour_of(setup, partner))
            return (not gains_own, helps_her)
        case OfferGem(colour):
            return (colour is own,)
        case _:
            # Spinning is then the only useful move, since the bot needs no advice.
            return (float("inf"),)


def _prospects(table: FriendsForeverTable, seat: int) -> float:
    """A seat's expected gems: her own, and part of the finisher's that shrinks as she lags."""
    box = table.boxes[seat]
    behind = max(other.space for other in table.boxes) - box.space
    return box.gem_count + FINISHERS_GEMS / 2 * max(0, 1 - behind / _OUT_OF_THE_RACE)


def _holds(box: Box, colour: Colour) -> bool:
    return bool(getattr(box, colour.lower()))
