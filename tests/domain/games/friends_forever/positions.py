"""Positions on a small track, stated by princess."""

from typing import NamedTuple

from msgspec.structs import replace

from domain.editions.content import standard_edition
from domain.game.audience import SPECTATOR
from domain.game.interface import Turn
from domain.game.vocabulary import Setup
from domain.games.friends_forever import GAME
from domain.games.friends_forever.edition import FoeCard, FriendCard, Space, Symbol
from domain.games.friends_forever.pieces import COLOURS, PRINCESSES
from tests.domain.games.scripted import ScriptedChance

CINDERELLA, BELLE, ARIEL, TIANA = PRINCESSES
BLUE, YELLOW, GREEN, PURPLE = COLOURS

GEM, CARD, NEXT_CARD, GEM_AFTER_CARD, TRADE, LAST_CARD, FINISH = 10, 15, 16, 18, 22, 28, 30
FRIEND_1, FRIEND_2, FRIEND_3, FOE_1, FOE_2, FOE_3 = range(6)

_SYMBOLS = {
    0: Symbol.START,
    **dict.fromkeys((GEM, GEM_AFTER_CARD), Symbol.GEM),
    **dict.fromkeys((CARD, NEXT_CARD, LAST_CARD), Symbol.FRIEND_OR_FOE),
    TRADE: Symbol.TRADE,
    FINISH: Symbol.FINISH,
}
STANDARD = standard_edition(GAME)
EDITION = replace(
    STANDARD,
    track=tuple(
        Space(_SYMBOLS.get(index, Symbol.PLAIN), space.x, space.y)
        for index, space in enumerate(STANDARD.track[: FINISH + 1])
    ),
    friend_cards=tuple(FriendCard(f"Friend {steps}", steps) for steps in (1, 2, 3)),
    foe_cards=tuple(FoeCard(f"Foe {count}", count) for count in (1, 2, 3)),
)


class Position(NamedTuple):
    """`effects` and `asked` are those of the move that led here."""

    setup: Setup
    state: object
    effects: tuple = ()
    asked: tuple = ()

    def seat(self, princess):
        return [character.key for character in self.setup.characters].index(princess.lower())

    def space_of(self, princess):
        return self.state.spaces[self.seat(princess)]

    def box_of(self, princess):
        return [
            colour
            for colour in COLOURS
            for _ in range(self.state.gems_of(self.seat(princess), colour))
        ]

    @property
    def awaited(self):
        return [self.table.boxes[seat].princess for seat in GAME.awaited(self.state)]

    @property
    def table(self):
        return GAME.table(self.setup, self.state, SPECTATOR)

    @property
    def moves(self):
        (seat,) = GAME.awaited(self.state)
        return {move.notation: move for move in GAME.legal_moves(self.setup, self.state, seat)}

    @property
    def rules_cited(self):
        return [effect.rule for effect in self.effects]

    @property
    def places(self):
        places = GAME.places(self.setup, self.state, self.setup.seats)
        return [places[seat] for seat in self.setup.seats]

    def objection(self, princess, notation):
        return GAME.objection(self.setup, self.state, self.seat(princess), notation)

    def play(self, notation, *draws):
        """The move must take exactly these draws."""
        chance = ScriptedChance(draws)
        turn = Turn(GAME, self.setup, self.state, chance)
        GAME.play(turn, GAME.awaited(self.state)[0], self.moves[notation])
        assert not chance.left
        return Position(self.setup, turn.state, tuple(turn.effects), tuple(chance.asked))


def setup_for(*keys):
    by_key = {character.key: character for character in GAME.characters}
    return Setup(EDITION, tuple(by_key[key] for key in keys))


def position(*, to_move=None, boxes=None, castle=None, deck=None, **spaces):
    """Seats follow the order of `spaces`, and the first has the turn unless `to_move` is given."""
    setup = setup_for(*spaces)
    held = [_by_colour((boxes or {}).get(key.upper(), ())) for key in spaces]
    rest = tuple(EDITION.gems_per_colour - sum(colour) for colour in zip(*held, strict=True))
    state = replace(
        GAME.initial_state(setup),
        round=1,
        mover=list(spaces).index(to_move.lower()) if to_move else 0,
        spaces=tuple(spaces.values()),
        boxes=tuple(held),
        castle=rest if castle is None else _by_colour(castle),
        deck=EDITION.full_deck if deck is None else tuple(deck),
    )
    return Position(setup, state)


def facing_a_foe(foe, boxes, **others):
    """Belle, in seat 0, has just drawn `foe`."""
    return position(belle=CARD - 1, **others, boxes=boxes).play("spin", 1, foe)


def trading(boxes, **others):
    """Belle, in seat 0, has just landed on the trade space."""
    return position(belle=TRADE - 1, **others, boxes=boxes).play("spin", 1)


def _by_colour(gems):
    return tuple(gems.count(colour) for colour in COLOURS)
