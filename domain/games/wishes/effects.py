"""What can happen, and who may know."""

from typing import Annotated

from domain.game.audience import EVERYONE, Audience, only
from domain.game.vocabulary import Effect, prefixed
from domain.games.wishes.cards import (
    Card,
    RoundNumber,
    SeatIndex,
    SharedWish,
    Stage,
    WishesSetup,
    counted,
    gifts_in_words,
    listed,
    ranking_in_words,
    wish_in_words,
)
from domain.games.wishes.edition import PREFIX
from domain.games.wishes.moves import Gifts, Ranking
from domain.games.wishes.options import rounds
from domain.values import doc
from domain.values.personal_text import PersonalText

Cards = Annotated[tuple[Card, ...], doc("The cards, sorted by number.")]
SharedWishes = Annotated[tuple[SharedWish, ...], doc("Her wishes and their givers, best first.")]
Remark = Annotated[PersonalText | None, doc("Why she ranked them so, if she said.")]


class OpenEffect(Effect, frozen=True, tag=prefixed(PREFIX)):
    def audience(self) -> Audience:
        return EVERYONE


class SecretEffect(Effect, frozen=True, tag=prefixed(PREFIX)):
    seat: SeatIndex

    def audience(self) -> Audience:
        return only(self.seat)


class StageBegun(OpenEffect, frozen=True):
    """Every seat has something new to do, or the game is over."""

    round: RoundNumber
    stage: Annotated[Stage, doc("The stage concerned.")]

    def describe(self, setup: WishesSetup) -> str:
        return {
            Stage.WRITING: "Anyone may write a wish on a blank card before the shuffle.",
            Stage.GIVING: f"Round {self.round} of {rounds(setup)} begins.",
            Stage.RANKING: "All wishes are given, and it is time to rank them.",
            Stage.SHARING: "All wishes are ranked, and it is time to share.",
            Stage.OVER: "The last round is over.",
        }[self.stage]


class SeatDone(OpenEffect, frozen=True):
    """A seat is ready, has given or has ranked. What it chose is not part of this."""

    seat: SeatIndex
    stage: Annotated[Stage, doc("The stage concerned.")]

    def describe(self, setup: WishesSetup) -> str:
        done = {
            Stage.WRITING: "is ready",
            Stage.GIVING: "has given her wishes",
            Stage.RANKING: "has ranked her wishes",
        }[self.stage]
        return f"{setup.name(self.seat)} {done}."


class BlankTaken(OpenEffect, frozen=True):
    """A seat took one of the blank cards. Which one, and what she wrote, is not part of this."""

    seat: SeatIndex

    def describe(self, setup: WishesSetup) -> str:
        return f"{setup.name(self.seat)} takes a blank card."


class BlankWritten(SecretEffect, frozen=True):
    """A seat's own wish went into the deck. Only she sees this."""

    wish: Annotated[Card, doc("The card, with her words.")]

    def describe(self, setup: WishesSetup) -> str:
        return f"{setup.name(self.seat)} adds {wish_in_words(setup, self.wish.number)} to the deck."


class HandDealt(SecretEffect, frozen=True):
    """A seat got the cards that she will give away. Only she sees this."""

    wishes: Cards

    def describe(self, setup: WishesSetup) -> str:
        cards = listed(wish_in_words(setup, card.number) for card in self.wishes)
        return f"{setup.name(self.seat)} is dealt {cards}."


class GiftsChosen(SecretEffect, frozen=True):
    """A seat gave her wishes away, and discarded the last. Only she sees this."""

    gifts: Gifts
    wish_discarded: Annotated[int, doc("The `number` of the card that was left over.")]

    def describe(self, setup: WishesSetup) -> str:
        gifts = gifts_in_words(setup, self.gifts)
        discard = wish_in_words(setup, self.wish_discarded)
        return f"{setup.name(self.seat)} gives {gifts}, and discards {discard}."


class GiftsReceived(SecretEffect, frozen=True):
    """A seat got her wishes, with no sign of who gave which. Only she sees this."""

    wishes: Cards

    def describe(self, setup: WishesSetup) -> str:
        cards = listed(wish_in_words(setup, card.number) for card in self.wishes)
        return f"{setup.name(self.seat)} receives {cards}."


class RankingChosen(SecretEffect, frozen=True):
    """A seat ranked the wishes that she received. Only she sees this."""

    ranking: Ranking

    def describe(self, setup: WishesSetup) -> str:
        return f"{setup.name(self.seat)} awards {ranking_in_words(setup, self.ranking)}."


class RankingShared(OpenEffect, frozen=True):
    """A seat showed her ranking, and everyone learned who gave her which wish."""

    seat: SeatIndex
    wishes_shared: SharedWishes
    ranking_remark: Remark

    def describe(self, setup: WishesSetup) -> str:
        wishes = listed(
            f"{counted(each.stars, 'star')} for {wish_in_words(setup, each.wish.number)} "
            f"from {setup.name(each.giver)}"
            for each in self.wishes_shared
        )
        return f"{setup.name(self.seat)} shares her ranking: {wishes}."


class StarsEarned(OpenEffect, frozen=True):
    """The stars of the wishes just shared went to one of their givers."""

    seat: SeatIndex
    stars: Annotated[int, doc("The stars for all that she gave to the seat that shared.")]

    def describe(self, setup: WishesSetup) -> str:
        return f"{setup.name(self.seat)} earns {counted(self.stars, 'star')}."


class RoundScored(OpenEffect, frozen=True):
    """A seat's stars for the round were turned into points."""

    seat: SeatIndex
    round: RoundNumber
    stars: Annotated[int, doc("All the stars that she earned in the round.")]
    points: Annotated[int, doc("3, 2 or 1.")]

    def describe(self, setup: WishesSetup) -> str:
        return (
            f"{setup.name(self.seat)} ends round {self.round} with {counted(self.stars, 'star')} "
            f"and scores {counted(self.points, 'point')}."
        )


EFFECTS = (
    StageBegun,
    SeatDone,
    BlankTaken,
    BlankWritten,
    HandDealt,
    GiftsChosen,
    GiftsReceived,
    RankingChosen,
    RankingShared,
    StarsEarned,
    RoundScored,
)
