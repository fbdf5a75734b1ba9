"""The moves that a seat has, and why any other is refused."""

from domain.game.interface import Objection
from domain.game.vocabulary import Move
from domain.games.glamour.edition import GlamourEdition
from domain.games.glamour.items import SLOT, Colour, Item, ItemType
from domain.games.glamour.moves import Roll, TakeRoad, VisitCastle, Wear
from domain.games.glamour.state import GlamourSetup, Stage, State, cards

_TYPES_BY_WORD = {item_type.word: item_type for item_type in ItemType}
_COLOURS_BY_WORD = {colour.lower(): colour for colour in Colour}


def legal_moves(edition: GlamourEdition, state: State) -> list[Move]:
    board = edition.board
    if state.stage is Stage.AT_FORK:
        return [TakeRoad(road) for road in board.spaces[state.mover.space].roads]
    if state.stage is Stage.CHOOSING_CASTLE:
        return [VisitCastle(item_type, space) for item_type, space in board.castles.items()]
    return [Roll(), *(Wear(item) for item in _wearable(edition, state))]


def _wearable(edition: GlamourEdition, state: State) -> list[Item]:
    """One card of each other colour in her hand, for each type not yet swapped (GL-4)."""
    outfit = cards(edition, state.mover.outfit)
    choices: dict[tuple[int, Colour], Item] = {}
    for item in cards(edition, state.mover.hand):
        slot = SLOT[item.item_type]
        if item.item_type not in state.swapped and item.colour is not outfit[slot].colour:
            choices.setdefault((slot, item.colour), item)
    return [choices[key] for key in sorted(choices)]


def objection(setup: GlamourSetup, state: State, seat: int, notation: str) -> Objection:
    verb, _, rest = notation.partition(" ")
    if state.stage is Stage.OVER:
        return Objection("GL-13", "The game is over.")
    if seat != state.seat:
        rule = "GL-4" if verb == "wear" else "GL-5"
        return Objection(rule, f"It is {setup.name(state.seat)}'s turn.")
    if verb == "wear":
        return Objection("GL-4", _why_not_worn(setup.edition, state, rest))
    if state.stage is Stage.CHOOSING_CASTLE:
        return Objection("GL-9", "You are on a castle space, and have to pick a fashion castle.")
    if verb == "visit":
        return Objection("GL-9", "Only a castle space lets you pick a fashion castle.")
    if state.stage is Stage.AT_FORK:
        return Objection("GL-5", "You are at a fork, and have to take one of its roads.")
    return Objection("GL-5", "Your turn begins with a roll of the die, after any swaps.")


def _why_not_worn(edition: GlamourEdition, state: State, card: str) -> str:
    if state.stage is not Stage.DRESSING:
        return "You have rolled, so you can't swap cards until your next turn."
    type_word, _, colour_word = card.partition(" ")
    item_type, colour = _TYPES_BY_WORD.get(type_word), _COLOURS_BY_WORD.get(colour_word)
    if item_type is None or colour is None:
        return "A swap names a type and a colour, as in `wear dress red`."
    if item_type in state.swapped:
        return f"You have swapped your {type_word} once this turn already."
    if edition.items[state.mover.outfit[SLOT[item_type]]].colour is colour:
        return f"The {type_word} card that you wear is {colour_word} already."
    return f"You have no {colour_word} {type_word} card in your hand."
