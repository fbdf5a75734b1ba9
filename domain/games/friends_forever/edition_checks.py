"""What an edition must satisfy, and what it comes to.

Any edition that passes ends: every step is forward, and a summons only brings a princess to a
space that another has just advanced to, so the hindmost gains a space in every round.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sized

from domain.game.interface import Fault
from domain.games.friends_forever.edition import FriendsForeverEdition, Space, Symbol
from domain.games.friends_forever.pieces import COLOURS

MOST_SPACES = 200
MOST_SECTORS = 24
MOST_CARDS_OF_A_KIND = 100
MOST_GEMS_PER_COLOUR = 100
HIGHEST_NUMBER = 12
LONGEST_NAME = 60
LARGEST_CANVAS = 10_000


def faults(edition: FriendsForeverEdition) -> Iterator[Fault]:
    yield from _number("gemsPerColour", edition.gems_per_colour, 1, MOST_GEMS_PER_COLOUR)
    yield from _size("spinner", edition.spinner, 1, MOST_SECTORS, "numbers")
    for index, steps in enumerate(edition.spinner[:MOST_SECTORS]):
        yield from _number(f"spinner[{index}]", steps, 1, HIGHEST_NUMBER)
    yield from _track_faults(edition)
    yield from _card_faults(edition)
    yield from _drawing_faults(edition)


def summary(edition: FriendsForeverEdition) -> Iterator[str]:
    symbols = Counter(space.symbol for space in edition.track)
    yield (
        f"Track: {len(edition.track)} spaces: START, {symbols[Symbol.GEM]} gem, "
        f"{symbols[Symbol.FRIEND_OR_FOE]} friend-or-foe, {symbols[Symbol.TRADE]} trade, "
        f"{symbols[Symbol.PLAIN]} plain, FINISH"
    )
    yield f"Canvas: {edition.canvas_width} by {edition.canvas_height}"
    yield f"Spinner: {_listed(str(steps) for steps in edition.spinner)}"
    yield f"Gems: {edition.gems_per_colour * len(COLOURS)}, {edition.gems_per_colour} a colour"
    yield f"Friends: {_listed(f'{card.name} +{card.steps}' for card in edition.friend_cards)}"
    yield f"Foes: {_listed(f'{card.name} -{card.count}' for card in edition.foe_cards)}"


def _listed(items: Iterable[str]) -> str:
    return ", ".join(items) or "none"


def _track_faults(edition: FriendsForeverEdition) -> Iterator[Fault]:
    too_few_or_many = list(_size("track", edition.track, 3, MOST_SPACES, "spaces"))
    if too_few_or_many:
        yield from too_few_or_many
        return
    ends = ((Symbol.START, 0, "first"), (Symbol.FINISH, edition.finish, "last"))
    for index, space in enumerate(edition.track):
        for symbol, end, which in ends:
            if index == end and space.symbol is not symbol:
                yield Fault(f"track[{index}].symbol", f"the {which} space must be {symbol}")
            elif index != end and space.symbol is symbol:
                yield Fault(f"track[{index}].symbol", f"only the {which} space may be {symbol}")


def _card_faults(edition: FriendsForeverEdition) -> Iterator[Fault]:
    if not edition.full_deck and any(s.symbol is Symbol.FRIEND_OR_FOE for s in edition.track):
        yield Fault("friendCards", "the FRIEND_OR_FOE spaces need at least one Friend or Foe card")
    for place, field, cards in (
        ("friendCards", "steps", edition.friend_cards),
        ("foeCards", "count", edition.foe_cards),
    ):
        yield from _size(place, cards, 0, MOST_CARDS_OF_A_KIND, "cards")
        for index in range(min(len(cards), MOST_CARDS_OF_A_KIND)):
            card = cards[index]
            yield from _name(f"{place}[{index}].name", card.name)
            yield from _number(f"{place}[{index}].{field}", getattr(card, field), 1, HIGHEST_NUMBER)


def _drawing_faults(edition: FriendsForeverEdition) -> Iterator[Fault]:
    width, height, radius = edition.canvas_width, edition.canvas_height, edition.space_radius
    no_canvas = [
        *_number("canvasWidth", width, 2, LARGEST_CANVAS),
        *_number("canvasHeight", height, 2, LARGEST_CANVAS),
    ] or list(_number("spaceRadius", radius, 1, min(width, height) // 2))
    if no_canvas:
        yield from no_canvas
        return
    yield from _number("gemCastle.x", edition.gem_castle.x, 0, width)
    yield from _number("gemCastle.y", edition.gem_castle.y, 0, height)
    track = edition.track if len(edition.track) <= MOST_SPACES else ()
    for index, space in enumerate(track):
        yield from _number(f"track[{index}].x", space.x, radius, width - radius)
        yield from _number(f"track[{index}].y", space.y, radius, height - radius)
        covered = next((i for i in range(index) if _overlap(track[i], space, radius)), None)
        if covered is not None:
            problem = (
                f"overlaps track[{covered}]; keep centres {2 * radius} apart (2 × spaceRadius)"
            )
            yield Fault(f"track[{index}]", problem)


def _overlap(one: Space, other: Space, radius: int) -> bool:
    return (one.x - other.x) ** 2 + (one.y - other.y) ** 2 < (2 * radius) ** 2


def _number(place: str, number: int, least: int, most: int) -> Iterator[Fault]:
    if not least <= number <= most:
        yield Fault(place, f"must be from {least} to {most}, not {number}")


def _size(place: str, items: Sized, least: int, most: int, noun: str) -> Iterator[Fault]:
    if not least <= len(items) <= most:
        yield Fault(place, f"must have from {least} to {most} {noun}, not {len(items)}")


def _name(place: str, name: str) -> Iterator[Fault]:
    if not name.strip():
        yield Fault(place, "is empty; give the card a name")
    elif len(name) > LONGEST_NAME:
        yield Fault(place, f"has {len(name)} characters; the limit is {LONGEST_NAME}")
