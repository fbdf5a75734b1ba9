"""What makes a deck playable, whichever format it came in."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping

from domain.editions.text import quoted, text_problem
from domain.game.interface import Fault
from domain.games.wishes.cards import HAND_SIZE_BY_SEATS, USUAL_ROUNDS
from domain.games.wishes.edition import COLOURS, Category, WishesEdition

FEWEST_WISHES = USUAL_ROUNDS * max(seats * hand for seats, hand in HAND_SIZE_BY_SEATS.items())
MOST_WISHES = 5000
LONGEST_WISH = 200

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def edition_faults(edition: WishesEdition) -> Iterator[Fault]:
    texts = {f"wishes[{index}].text": wish.text for index, wish in enumerate(edition.wishes)}
    yield from text_faults(texts)
    yield from size_faults("wishes", len(texts))


def text_faults(text_by_place: Mapping[str, str]) -> Iterator[Fault]:
    first_place: dict[str, str] = {}
    for place, text in text_by_place.items():
        words = _as_read_aloud(text)
        if not words:
            yield Fault(place, "the wish has no text")
        elif problem := text_problem(text):
            yield Fault(place, problem)
        elif len(text) > LONGEST_WISH:
            yield Fault(place, f"the wish has {len(text)} characters; a card holds {LONGEST_WISH}")
        elif first_place.setdefault(words, place) != place:
            yield Fault(place, f"{quoted(text)} repeats {first_place[words]}; remove or change one")


def _as_read_aloud(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold().translate(_STRAIGHT_QUOTES)
    return " ".join(plain.split()).rstrip(".! ")


def size_faults(place: str, count: int) -> Iterator[Fault]:
    if count < FEWEST_WISHES:
        yield Fault(
            place,
            f"too few wishes: the deck has {count}, and three rounds for four players "
            f"use {FEWEST_WISHES} (WI-9)",
        )
    if count > MOST_WISHES:
        yield Fault(place, f"too many wishes: the deck has {count}, and the limit is {MOST_WISHES}")


def summary(edition: WishesEdition) -> Iterator[str]:
    counts = Counter(wish.category for wish in edition.wishes)
    yield f"{len(edition.wishes)} wishes"
    for category in Category:
        yield f"{counts[category]} {category.lower()} ({COLOURS[category]})"
    yield f"First wish: {edition.wishes[0].text}"
    yield f"Last wish: {edition.wishes[-1].text}"
