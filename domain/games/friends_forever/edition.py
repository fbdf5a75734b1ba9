"""The board, the spinner, the gems and the cards (FF-2)."""

from enum import StrEnum
from typing import Annotated

from domain.game.vocabulary import Edition, Setup
from domain.values import Value, doc

_X = Annotated[int, doc("Its centre's distance from the canvas's left edge.")]
_Y = Annotated[int, doc("Its centre's distance from the canvas's top edge.")]
_CardName = Annotated[str, doc("Whom the card shows.")]


class Symbol(StrEnum):
    """What a space shows, and so what landing there does."""

    START = "START"
    PLAIN = "PLAIN"
    GEM = "GEM"
    FRIEND_OR_FOE = "FRIEND_OR_FOE"
    TRADE = "TRADE"
    FINISH = "FINISH"


class Space(Value, frozen=True):
    """One space of the track."""

    symbol: Annotated[Symbol, doc("What landing here does.")]
    x: _X
    y: _Y


class Castle(Value, frozen=True):
    """Where to draw the castle, which holds the gems that nobody has drawn."""

    x: _X
    y: _Y


class FriendCard(Value, frozen=True):
    """A card that moves its drawer ahead."""

    name: _CardName
    steps: Annotated[int, doc("How many spaces she moves ahead.")]


class FoeCard(Value, frozen=True):
    """A card that makes its drawer give gems away."""

    name: _CardName
    count: Annotated[int, doc("How many gems she gives away.")]


class FriendsForeverEdition(Edition, frozen=True, kw_only=True):
    """A board and cards for Friends Forever."""

    canvas_width: Annotated[int, doc("The width of the canvas that the board is drawn on.")]
    canvas_height: Annotated[int, doc("The height of the canvas that the board is drawn on.")]
    space_radius: Annotated[int, doc("Spaces drawn with this radius fit and don't overlap.")]
    gem_castle: Annotated[Castle, doc("Where to draw the castle.")]
    track: Annotated[tuple[Space, ...], doc("The spaces in order, from START, which is space 0.")]
    spinner: Annotated[tuple[int, ...], doc("The number on each of the spinner's equal sectors.")]
    gems_per_colour: Annotated[int, doc("How many gems of each colour the castle starts with.")]
    friend_cards: Annotated[tuple[FriendCard, ...], doc("The Friends in the deck.")]
    foe_cards: Annotated[tuple[FoeCard, ...], doc("The Foes in the deck.")]

    @property
    def finish(self) -> int:
        return len(self.track) - 1

    @property
    def full_deck(self) -> tuple[int, ...]:
        """The cards by number: first the Friends, then the Foes."""
        return tuple(range(len(self.friend_cards) + len(self.foe_cards)))


GameSetup = Setup[FriendsForeverEdition]
