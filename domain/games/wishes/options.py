"""What the host of a match may choose."""

from collections.abc import Iterator
from typing import Annotated

from domain.game.interface import Fault
from domain.game.vocabulary import Options, between
from domain.games.wishes.cards import HAND_SIZE_BY_SEATS, USUAL_ROUNDS, WishesSetup
from domain.games.wishes.deck_checks import MOST_WISHES
from domain.games.wishes.edition import WishesEdition
from domain.values import doc

_MOST_ROUNDS = MOST_WISHES // min(seats * hand for seats, hand in HAND_SIZE_BY_SEATS.items())


class WishesOptions(Options, frozen=True):
    """The options of a match of 300 Wishes."""

    rounds: Annotated[
        int,
        between(1, _MOST_ROUNDS),
        doc("The number of rounds. Each uses 15 of the deck's wishes, or 16 with four seats."),
    ] = USUAL_ROUNDS


def rounds(setup: WishesSetup) -> int:
    options: WishesOptions = setup.options or WishesOptions()
    return options.rounds


def option_faults(edition: WishesEdition, seats: int, options: WishesOptions) -> Iterator[Fault]:
    """No card is used twice (WI-9). The blanks don't count, since they may stay empty."""
    deck = len(edition.wishes)
    most = deck // (seats * HAND_SIZE_BY_SEATS[seats])
    if options.rounds > most:
        lasts = f"A deck of {deck} wishes lasts {seats} players {most} rounds"
        yield Fault("rounds", f"{lasts}, not {options.rounds}. Choose fewer, or a larger deck.")
