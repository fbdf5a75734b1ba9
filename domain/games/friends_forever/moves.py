"""The choices that a seat makes. All of them are public (FF-16)."""

from typing import Annotated, Any

from domain.game.audience import EVERYONE, Audience
from domain.game.vocabulary import Move, Setup, prefixed
from domain.games.friends_forever.pieces import PREFIX, GemColour
from domain.values import doc


class OpenMove(Move, frozen=True, tag=prefixed(PREFIX)):
    def audience(self, mover: int) -> Audience:
        return EVERYONE


class Spin(OpenMove, frozen=True):
    """Spin, and move ahead by the number spun."""

    @property
    def notation(self) -> str:
        return "spin"

    def label(self, setup: Setup[Any]) -> str:
        return "Spin"


class AskAdvice(OpenMove, frozen=True):
    """Let the spinner suggest who gets the next gem owed to a Foe. It binds nobody."""

    @property
    def notation(self) -> str:
        return "advice"

    def label(self, setup: Setup[Any]) -> str:
        return "Ask the spinner for advice"


class GiveGem(OpenMove, frozen=True):
    """Give away one of the gems that a Foe demands."""

    gem_colour: GemColour
    to_seat: Annotated[int, doc("The seat that gets the gem.")]

    @property
    def notation(self) -> str:
        return f"give {self.gem_colour.lower()} {self.to_seat}"

    def label(self, setup: Setup[Any]) -> str:
        return f"Give a {self.gem_colour.lower()} gem to {setup.name(self.to_seat)}"


class ChoosePartner(OpenMove, frozen=True):
    """Choose whom to trade with."""

    to_seat: Annotated[int, doc("The seat to trade with.")]

    @property
    def notation(self) -> str:
        return f"trade {self.to_seat}"

    def label(self, setup: Setup[Any]) -> str:
        return f"Trade with {setup.name(self.to_seat)}"


class OfferGem(OpenMove, frozen=True):
    """Choose the gem to trade away, having none of the other side's colour."""

    gem_colour: GemColour

    @property
    def notation(self) -> str:
        return f"offer {self.gem_colour.lower()}"

    def label(self, setup: Setup[Any]) -> str:
        return f"Offer a {self.gem_colour.lower()} gem"


MOVE_TYPES = (Spin, AskAdvice, GiveGem, ChoosePartner, OfferGem)
