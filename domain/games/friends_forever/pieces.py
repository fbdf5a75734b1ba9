"""The four princesses and their colours (FF-1)."""

from enum import StrEnum
from typing import Annotated, Any

from domain.game.vocabulary import Character, Setup
from domain.values import doc

PREFIX = "FriendsForever"


class Princess(StrEnum):
    """A princess of Friends Forever. Her character key is her name in lower case."""

    CINDERELLA = "CINDERELLA"
    BELLE = "BELLE"
    ARIEL = "ARIEL"
    TIANA = "TIANA"


class Colour(StrEnum):
    """A gem's colour: Cinderella's is blue, Belle's yellow, Ariel's green and Tiana's purple."""

    BLUE = "BLUE"
    YELLOW = "YELLOW"
    GREEN = "GREEN"
    PURPLE = "PURPLE"


PRINCESSES = tuple(Princess)
COLOURS = tuple(Colour)
CHARACTERS = tuple(Character(princess.lower(), princess.title()) for princess in PRINCESSES)

_PRINCESS_BY_KEY = {princess.lower(): princess for princess in PRINCESSES}
_COLOUR_BY_PRINCESS = dict(zip(PRINCESSES, COLOURS, strict=True))

GemColour = Annotated[Colour, doc("The gem's colour.")]


def princess_of(setup: Setup[Any], seat: int) -> Princess:
    character = setup.characters[seat]
    if character is None:
        raise ValueError(f"Seat {seat} plays no princess.")
    return _PRINCESS_BY_KEY[character.key]


def colour_of(setup: Setup[Any], seat: int) -> Colour:
    return _COLOUR_BY_PRINCESS[princess_of(setup, seat)]


def seat_playing(setup: Setup[Any], princess: Princess) -> int | None:
    return next((seat for seat in setup.seats if princess_of(setup, seat) is princess), None)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
