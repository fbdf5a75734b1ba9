"""What a seat may choose."""

from itertools import groupby
from typing import Annotated, ClassVar

from domain.game.audience import EVERYONE, Audience, only
from domain.game.vocabulary import Move, TextUse, prefixed
from domain.games.wishes.cards import Gift, Placing, WishesSetup, gifts_in_words, ranking_in_words
from domain.games.wishes.edition import PREFIX
from domain.values import doc

Gifts = Annotated[tuple[Gift, ...], doc("Who gets which wish, by seat and then by card number.")]
Ranking = Annotated[tuple[Placing, ...], doc("The stars for each received wish, best first.")]


class WishesMove(Move, frozen=True, tag=prefixed(PREFIX)):
    def audience(self, mover: int) -> Audience:
        return only(mover)


class Write(WishesMove, frozen=True):
    """Write a wish of your own, sent as the move's text, on a blank card."""

    text_use: ClassVar[TextUse] = TextUse.REQUIRED

    @property
    def notation(self) -> str:
        return "write"

    def label(self, setup: WishesSetup) -> str:
        return "Write a wish of your own"


class Ready(WishesMove, frozen=True):
    """Say that you will write no more wishes."""

    @property
    def notation(self) -> str:
        return "ready"

    def label(self, setup: WishesSetup) -> str:
        return "I'm ready"

    def audience(self, mover: int) -> Audience:
        return EVERYONE


class Give(WishesMove, frozen=True):
    """Give away all of your hand but one card, which is discarded."""

    gifts: Gifts

    @property
    def notation(self) -> str:
        parcels = (
            f"{' '.join(str(gift.wish_number) for gift in gifts)} to {seat}"
            for seat, gifts in groupby(self.gifts, key=lambda gift: gift.to_seat)
        )
        return f"give {', '.join(parcels)}"

    def label(self, setup: WishesSetup) -> str:
        return f"Give {gifts_in_words(setup, self.gifts)}"


class Rank(WishesMove, frozen=True):
    """Put each wish that you received in a slot of your diary."""

    ranking: Ranking

    @property
    def notation(self) -> str:
        return "rank " + " ".join(f"{each.wish_number}:{each.stars}" for each in self.ranking)

    def label(self, setup: WishesSetup) -> str:
        return f"Award {ranking_in_words(setup, self.ranking)}"


class Share(WishesMove, frozen=True):
    """Show everyone your ranking, with a few words on why if you like."""

    text_use: ClassVar[TextUse] = TextUse.OPTIONAL

    @property
    def notation(self) -> str:
        return "share"

    def label(self, setup: WishesSetup) -> str:
        return "Share your ranking"

    def audience(self, mover: int) -> Audience:
        return EVERYONE


MOVES = (Write, Ready, Give, Rank, Share)
