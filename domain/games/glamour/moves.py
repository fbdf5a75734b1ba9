"""What a seat may choose. Every move is public."""

from typing import Annotated

from domain.game.audience import EVERYONE, Audience
from domain.game.vocabulary import Move, prefixed
from domain.games.glamour.board import LANDMARKS
from domain.games.glamour.items import Item, ItemType
from domain.games.glamour.state import GlamourSetup
from domain.values import doc


class GlamourMove(Move, frozen=True, tag=prefixed("Glamour")):
    """A move in Glamour."""

    def audience(self, mover: int) -> Audience:
        return EVERYONE


class Roll(GlamourMove, frozen=True):
    """Roll the die and set off. No card can be swapped afterwards."""

    @property
    def notation(self) -> str:
        return "roll"

    def label(self, setup: GlamourSetup) -> str:
        return "Roll the die"


class Wear(GlamourMove, frozen=True):
    """Put on a card from the hand, in place of the worn card of its type."""

    item: Annotated[Item, doc("The card to put on: of its type and colour, the one held longest.")]

    @property
    def notation(self) -> str:
        return f"wear {self.item.item_type.word} {self.item.colour.lower()}"

    def label(self, setup: GlamourSetup) -> str:
        return f"Wear {self.item.phrase}"


class TakeRoad(GlamourMove, frozen=True):
    """Choose a road at a fork."""

    space: Annotated[int, doc("The first space along that road.")]

    @property
    def notation(self) -> str:
        return f"go {self.space}"

    def label(self, setup: GlamourSetup) -> str:
        ahead = setup.edition.board.onward_from(self.space)
        landmark = next(space for space in ahead if space.kind in LANDMARKS)
        return f"Head for {landmark.phrase} (space {self.space})"


class VisitCastle(GlamourMove, frozen=True):
    """Choose the fashion castle that a castle space sends the princess to."""

    item_type: Annotated[ItemType, doc("The type of card that the castle gives.")]
    space: Annotated[int, doc("The castle's space.")]

    @property
    def notation(self) -> str:
        return f"visit {self.item_type.word}"

    def label(self, setup: GlamourSetup) -> str:
        return f"Visit the {self.item_type.word} castle"


MOVES: tuple[type[Move], ...] = (Roll, Wear, TakeRoad, VisitCastle)
