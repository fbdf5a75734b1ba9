"""All that can happen. Every effect is public (FF-16)."""

from typing import Annotated

from domain.game.audience import EVERYONE, Audience
from domain.game.vocabulary import Effect, Luck, prefixed
from domain.games.friends_forever.edition import GameSetup, Symbol
from domain.games.friends_forever.pieces import PREFIX, Colour, GemColour, Princess, counted
from domain.values import doc

_Spinner = Annotated[int, doc("Who spun.")]
_Mover = Annotated[int, doc("Whose princess moved.")]
_Drawer = Annotated[int, doc("Who drew the card.")]
_Lander = Annotated[int, doc("Who landed on the trade space.")]
_Partner = Annotated[int, doc("Her partner in the trade.")]
_FromSpace = Annotated[int, doc("The index in the track of the space that she left.")]
_ToSpace = Annotated[int, doc("The index in the track of the space that she is on now.")]
_Named = Annotated[Princess, doc("The princess that the spinner named.")]

_SPACE_IN_WORDS = {
    Symbol.PLAIN: "space {}",
    Symbol.GEM: "space {}, a gem space",
    Symbol.FRIEND_OR_FOE: "space {}, a friend-or-foe space",
    Symbol.TRADE: "space {}, a trade space",
    Symbol.FINISH: "FINISH",
}


class OpenEffect(Effect, frozen=True, tag=prefixed(PREFIX)):
    def audience(self) -> Audience:
        return EVERYONE


class TurnBegan(OpenEffect, frozen=True):
    """A seat's turn began."""

    seat: Annotated[int, doc("Whose turn it is.")]
    round: Annotated[int, doc("The round, from 1.")]

    def describe(self, setup: GameSetup) -> str:
        return f"{setup.name(self.seat)} begins her turn in round {self.round}."


class NumberSpun(OpenEffect, frozen=True):
    """The spin that opens a turn gave a number."""

    seat: _Spinner
    steps: Annotated[int, doc("The number spun.")]

    def describe(self, setup: GameSetup) -> str:
        return f"{setup.name(self.seat)} spins {self.steps}."

    def as_luck(self, setup: GameSetup) -> Luck:
        return Luck(self.seat, "the number spinner", self.steps, setup.edition.spinner)


class PrincessMoved(OpenEffect, frozen=True):
    """A princess moved ahead, by a spin or a Friend card, and landed."""

    seat: _Mover
    from_space: _FromSpace
    space: _ToSpace

    def describe(self, setup: GameSetup) -> str:
        where = _SPACE_IN_WORDS[setup.edition.track[self.space].symbol].format(self.space)
        return f"{setup.name(self.seat)} moves to {where}."


class PrincessSpun(OpenEffect, frozen=True):
    """On a gem space, the spinner named a princess."""

    seat: _Spinner
    princess: _Named

    def describe(self, setup: GameSetup) -> str:
        return f"{setup.name(self.seat)} spins for a friend: {self.princess.title()}."

    def as_luck(self, setup: GameSetup) -> Luck:
        names = tuple(princess.title() for princess in Princess)
        return Luck(self.seat, "the friend spinner", self.princess.title(), names)


class PrincessSummoned(OpenEffect, frozen=True):
    """The princess that the spinner named joined the lander. This is no landing."""

    seat: _Mover
    from_space: _FromSpace
    space: _ToSpace

    def describe(self, setup: GameSetup) -> str:
        way = "back" if self.space < self.from_space else "ahead"
        return f"{setup.name(self.seat)} goes {way} to join her friend on space {self.space}."


class GemDrawn(OpenEffect, frozen=True):
    """A gem went from the castle into a box."""

    seat: Annotated[int, doc("Who drew it.")]
    gem_colour: GemColour

    def describe(self, setup: GameSetup) -> str:
        return f"{setup.name(self.seat)} draws a {self.gem_colour.lower()} gem."


class CastleRanShort(OpenEffect, frozen=True):
    """A seat was due gems that the castle no longer had."""

    seat: Annotated[int, doc("Who went without.")]
    count: Annotated[int, doc("How many gems she missed.")]

    def describe(self, setup: GameSetup) -> str:
        missed = counted(self.count, "gem")
        return f"The castle is empty, so {setup.name(self.seat)} misses {missed}."


class DeckReshuffled(OpenEffect, frozen=True):
    """A card was needed and none was left, so the discards became the deck."""

    def describe(self, setup: GameSetup) -> str:
        return "The discards are shuffled into a new deck."


class FriendDrawn(OpenEffect, frozen=True):
    """A Friend card was drawn and discarded."""

    seat: _Drawer
    friend_index: Annotated[int, doc("Its index in the edition's `friendCards`.")]
    steps: Annotated[int, doc("The number on the card.")]

    def describe(self, setup: GameSetup) -> str:
        friend = setup.edition.friend_cards[self.friend_index].name
        ahead = counted(self.steps, "space")
        return f"{setup.name(self.seat)} meets a Friend, {friend}, who leads her {ahead} ahead."


class FoeDrawn(OpenEffect, frozen=True):
    """A Foe card was drawn and discarded."""

    seat: _Drawer
    foe_index: Annotated[int, doc("Its index in the edition's `foeCards`.")]
    count: Annotated[int, doc("The gems she must give: the card's number, or all that she has.")]

    def describe(self, setup: GameSetup) -> str:
        foe = setup.edition.foe_cards[self.foe_index].name
        cost = (
            f"must give away {counted(self.count, 'gem')}" if self.count else "has no gem to lose"
        )
        return f"{setup.name(self.seat)} meets a Foe, {foe}, and {cost}."


class AdviceSpun(OpenEffect, frozen=True):
    """The spinner suggested who should get a gem. It may name the giver, or nobody's princess."""

    seat: _Spinner
    princess: _Named

    def describe(self, setup: GameSetup) -> str:
        return f"{setup.name(self.seat)} asks the spinner, which says {self.princess.title()}."


class GemGiven(OpenEffect, frozen=True):
    """A gem that a Foe demanded changed hands."""

    seat: Annotated[int, doc("Who gave it.")]
    to_seat: Annotated[int, doc("Who got it.")]
    gem_colour: GemColour

    def describe(self, setup: GameSetup) -> str:
        giver, receiver = setup.name(self.seat), setup.name(self.to_seat)
        return f"{giver} gives {receiver} a {self.gem_colour.lower()} gem."


class TradeSkipped(OpenEffect, frozen=True):
    """A trade space did nothing, because the lander had no gem or nobody else had one."""

    seat: _Lander

    def describe(self, setup: GameSetup) -> str:
        return f"{setup.name(self.seat)} can't trade: that takes a gem on each side."


class TradeOpened(OpenEffect, frozen=True):
    """The lander on a trade space must trade."""

    seat: _Lander

    def describe(self, setup: GameSetup) -> str:
        return f"{setup.name(self.seat)} must trade a gem."


class PartnerChosen(OpenEffect, frozen=True):
    """The lander's partner in a trade was settled."""

    seat: _Lander
    to_seat: _Partner

    def describe(self, setup: GameSetup) -> str:
        return f"{setup.name(self.seat)} trades with {setup.name(self.to_seat)}."


class GemOffered(OpenEffect, frozen=True):
    """The lander's side of a trade was settled. The gem stays in her box for now."""

    seat: _Lander
    gem_colour: GemColour

    def describe(self, setup: GameSetup) -> str:
        return f"{setup.name(self.seat)} offers a {self.gem_colour.lower()} gem."


class GemsTraded(OpenEffect, frozen=True):
    """Two gems changed hands at once."""

    seat: _Lander
    to_seat: _Partner
    gem_given: Annotated[Colour, doc("The colour of the gem that the lander gave.")]
    gem_received: Annotated[Colour, doc("The colour of the gem that she got.")]

    def describe(self, setup: GameSetup) -> str:
        return (
            f"{setup.name(self.seat)} gives {setup.name(self.to_seat)} a {self.gem_given.lower()} "
            f"gem and gets a {self.gem_received.lower()} one."
        )


class GameEnded(OpenEffect, frozen=True):
    """A princess reached FINISH and drew her gems, which ended the game."""

    seat: Annotated[int, doc("Who reached FINISH. She need not be the winner.")]

    def describe(self, setup: GameSetup) -> str:
        return f"{setup.name(self.seat)} has reached the castle, and the game is over."


EFFECT_TYPES = (
    TurnBegan,
    NumberSpun,
    PrincessMoved,
    PrincessSpun,
    PrincessSummoned,
    GemDrawn,
    CastleRanShort,
    DeckReshuffled,
    FriendDrawn,
    FoeDrawn,
    AdviceSpun,
    GemGiven,
    TradeSkipped,
    TradeOpened,
    PartnerChosen,
    GemOffered,
    GemsTraded,
    GameEnded,
)
