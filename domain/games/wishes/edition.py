"""A deck of printed wishes."""

from enum import StrEnum
from typing import Annotated

from domain.game.vocabulary import Edition
from domain.values import Value, doc

GAME_ID = "wishes"
PREFIX = "Wishes"


class Category(StrEnum):
    """Purple ACCOMPLISHMENTS, orange FAMILY, pink EXPERIENCES or green TREASURES."""

    ACCOMPLISHMENTS = "ACCOMPLISHMENTS"
    FAMILY = "FAMILY"
    EXPERIENCES = "EXPERIENCES"
    TREASURES = "TREASURES"


COLOURS = {
    Category.ACCOMPLISHMENTS: "purple",
    Category.FAMILY: "orange",
    Category.EXPERIENCES: "pink",
    Category.TREASURES: "green",
}


class Wish(Value, frozen=True):
    """One printed wish."""

    text: Annotated[str, doc("What the card says.")]
    category: Annotated[Category, doc("What it is about, which gives the card its colour.")]


class WishesEdition(Edition, frozen=True):
    """A deck for 300 Wishes. The three blank cards come on top of these."""

    wishes: Annotated[tuple[Wish, ...], doc("The printed wishes. The first is card number 1.")]
