"""Wish cards, and the things that players do with them."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated

from domain.game.vocabulary import Setup
from domain.games.wishes.edition import Category, WishesEdition
from domain.values import Value, doc
from domain.values.personal_text import PersonalText

BLANK_CARDS = 3
USUAL_ROUNDS = 3
HAND_SIZE_BY_SEATS = {3: 5, 4: 4}

WishesSetup = Setup[WishesEdition]
SeatIndex = Annotated[int, doc("The seat concerned, counted from 0.")]
RoundNumber = Annotated[int, doc("The round, counted from 1.")]
WishNumber = Annotated[int, doc("The `number` of the card.")]
Stars = Annotated[int, doc("From 1 for the least wanted wish to 4 for the most wanted.")]


class Stage(StrEnum):
    """What all seats are doing. WRITING comes once, and the next three once a round."""

    WRITING = "WRITING"
    GIVING = "GIVING"
    RANKING = "RANKING"
    SHARING = "SHARING"
    OVER = "OVER"


class Card(Value, frozen=True):
    """The face of a wish card, printed or written by a player."""

    number: Annotated[int, doc("Its place in the edition, from 1. The three blanks follow on.")]
    category: Annotated[Category | None, doc("What it is about; null on a blank card.")]
    printed: Annotated[str | None, doc("The edition's words; null on a blank card.")]
    written: Annotated[PersonalText | None, doc("A player's words; null on a printed card.")]


class Gift(Value, frozen=True):
    """One wish, and who gets it."""

    wish_number: WishNumber
    to_seat: Annotated[int, doc("The seat that gets it.")]


class Placing(Value, frozen=True):
    """One wish, and the slot of the diary that it goes in."""

    wish_number: WishNumber
    stars: Stars


class SharedWish(Value, frozen=True):
    """A ranked wish, once everyone may know of it."""

    wish: Annotated[Card, doc("The card.")]
    stars: Stars
    giver: Annotated[int, doc("The seat that gave it, and so earns its stars.")]


def blank_numbers(edition: WishesEdition) -> range:
    first = len(edition.wishes) + 1
    return range(first, first + BLANK_CARDS)


def wish_in_words(setup: WishesSetup, number: int) -> str:
    """What sentences call a card. Never a player's words, which are personal text."""
    wishes = setup.edition.wishes
    return f"“{wishes[number - 1].text}”" if number <= len(wishes) else f"written wish {number}"


def gifts_in_words(setup: WishesSetup, gifts: Iterable[Gift]) -> str:
    return listed(
        f"{wish_in_words(setup, gift.wish_number)} to {setup.name(gift.to_seat)}" for gift in gifts
    )


def ranking_in_words(setup: WishesSetup, ranking: Iterable[Placing]) -> str:
    return listed(
        f"{counted(placing.stars, 'star')} to {wish_in_words(setup, placing.wish_number)}"
        for placing in ranking
    )


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
