"""Positions for tests to state. Cinderella, in seat 0, is to move unless a test says otherwise."""

from msgspec.structs import replace

from domain.editions.content import standard_edition
from domain.game.audience import SPECTATOR
from domain.game.interface import Turn
from domain.game.vocabulary import Setup
from domain.games.glamour import GAME
from domain.games.glamour.board import Board, Space, SpaceKind
from domain.games.glamour.items import SLOT, ItemType
from domain.games.glamour.state import PileState, Princess, State
from tests.domain.games.scripted import ScriptedChance

STANDARD = standard_edition(GAME)

BALL, MAKE_UP_CASTLE, DRESS_CASTLE, SHOES_CASTLE, ACCESSORY_CASTLE = 0, 20, 24, 28, 32
FAR_AWAY = 35
_LANDMARKS = {
    BALL: "BALL",
    MAKE_UP_CASTLE: "MAKE_UP_CASTLE",
    DRESS_CASTLE: "DRESS_CASTLE",
    SHOES_CASTLE: "SHOES_CASTLE",
    ACCESSORY_CASTLE: "ACCESSORY_CASTLE",
}


def ring(kinds=None, roads=None, length=40):
    """An edition whose board is one plain circuit, but for the `kinds` and `roads` given."""
    kinds, roads = _LANDMARKS | (kinds or {}), roads or {}
    spaces = (
        Space(n, SpaceKind(kinds.get(n, "SIMPLE")), n, 0, roads.get(n, ((n + 1) % length,)))
        for n in range(length)
    )
    return replace(STANDARD, board=Board(1000, tuple(spaces)))


def card(name, copy=0):
    """The number of a card such as "red dress"."""
    colour, word = name.split()
    alike = (i for i in STANDARD.items if (i.colour.lower(), i.item_type.word) == (colour, word))
    return list(alike)[copy].number


def colours(items):
    return " ".join(item.colour.lower() if item else "none" for item in items)


class Position:
    def __init__(self, setup, state, effects=()):
        self.setup, self.state, self.effects = setup, state, list(effects)
        self.table = GAME.table(setup, state, SPECTATOR)
        self.cinderella = self.table.wardrobes[0]
        self.awaited = tuple(GAME.awaited(state))

    @property
    def moves(self):
        return {m.notation: m for m in GAME.legal_moves(self.setup, self.state, self.state.seat)}

    def play(self, notation, draws=()):
        """`draws` are the die's faces and the cards turned up, in order. All must be used."""
        chance = ScriptedChance(card(d, -1) if isinstance(d, str) else d for d in draws)
        turn = Turn(GAME, self.setup, self.state, chance)
        GAME.play(turn, self.state.seat, self.moves[notation])
        assert not chance.left
        return Position(self.setup, turn.state, turn.effects)

    def roll(self, *draws):
        return self.play("roll", draws)

    def objection(self, notation, seat=0):
        return GAME.objection(self.setup, self.state, seat, notation)

    def all(self, effect_type):
        return [effect for effect in self.effects if isinstance(effect, effect_type)]


def position(
    at=1,
    others=(FAR_AWAY,),
    *,
    kinds=None,
    roads=None,
    edition=None,
    wearing="red yellow green blue",
    hand=(),
    trends="blue red red red",
    last_cards=(),
    points=0,
    **state,
):
    """`wearing` and `trends` give a colour for each type. `last_cards` names piles of one card."""
    left = list(STANDARD.items)

    def take(colour, word):
        item = next(i for i in left if (i.colour.lower(), i.item_type.word) == (colour, word))
        left.remove(item)
        return item.number

    def outfit(names):
        pairs = zip(names.split(), ItemType, strict=True)
        return tuple(None if c == "none" else take(c, item_type.word) for c, item_type in pairs)

    princesses = [Princess(at, points, outfit(wearing), tuple(take(*n.split()) for n in hand))]
    tops = outfit(trends)
    princesses += [Princess(space, 0, outfit("green green yellow yellow")) for space in others]

    def pile(item_type):
        top = tops[SLOT[item_type]]
        if top is None or item_type.word in last_cards:
            return PileState(top, ())
        return PileState(top, tuple(item.number for item in left if item.item_type is item_type))

    setup = Setup(edition or ring(kinds, roads), GAME.characters[: len(princesses)])
    piles = tuple(pile(item_type) for item_type in ItemType)
    return Position(setup, State(tuple(princesses), piles, **{"round": 1} | state))
