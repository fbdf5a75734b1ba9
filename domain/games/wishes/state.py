"""All that is true of a match, secrets included, and how each effect changes it."""

from typing import Annotated, Any

from msgspec.structs import replace

from domain.game.vocabulary import Effect
from domain.games.wishes import effects as fx
from domain.games.wishes.cards import (
    BLANK_CARDS,
    Card,
    Gift,
    Placing,
    RoundNumber,
    SeatIndex,
    Stage,
    WishesSetup,
)
from domain.values import Value, doc


class RoundResult(Value, frozen=True):
    """How one seat did in a finished round."""

    round: RoundNumber
    stars: Annotated[int, doc("The stars that her gifts earned.")]
    points: Annotated[int, doc("The points that those stars were worth.")]


class SharedRanking(Value, frozen=True):
    """A ranking that a seat has shown to everyone."""

    round: RoundNumber
    seat: SeatIndex
    wishes: fx.SharedWishes
    remark: fx.Remark


class Blank(Value, frozen=True):
    """A written card. Its `readers` are its author and those who have held it."""

    card: Card
    author: int
    readers: tuple[int, ...]


class SeatState(Value, frozen=True):
    """`results` last for the match, and the rest for a round."""

    results: tuple[RoundResult, ...] = ()
    hand: tuple[int, ...] = ()
    gifts: tuple[Gift, ...] = ()
    received: tuple[int, ...] = ()
    ranking: tuple[Placing, ...] = ()
    stars: int = 0

    @property
    def score(self) -> int:
        return sum(result.points for result in self.results)


class WishesState(Value, frozen=True):
    seats: tuple[SeatState, ...]
    round: int = 1
    stage: Stage = Stage.WRITING
    awaited: tuple[int, ...] = ()
    blanks: tuple[Blank, ...] = ()
    dealt: tuple[int, ...] = ()
    shared: tuple[SharedRanking, ...] = ()

    @property
    def blanks_left(self) -> int:
        return BLANK_CARDS - len(self.blanks)


def face(setup: WishesSetup, state: WishesState, number: int) -> Card:
    for blank in state.blanks:
        if blank.card.number == number:
            return blank.card
    wish = setup.edition.wishes[number - 1]
    return Card(number, wish.category, wish.text, None)


def faces(setup: WishesSetup, state: WishesState, numbers: tuple[int, ...]) -> tuple[Card, ...]:
    return tuple([face(setup, state, number) for number in numbers])


def after(state: WishesState, effect: Effect) -> WishesState:
    match effect:
        case fx.StageBegun(round=round_number, stage=stage):
            awaited = () if stage is Stage.OVER else tuple(range(len(state.seats)))
            if stage is Stage.GIVING:
                state = replace(state, seats=tuple(SeatState(seat.results) for seat in state.seats))
            return replace(state, round=round_number, stage=stage, awaited=awaited)
        case fx.SeatDone(seat=seat):
            return _done(state, seat)
        case fx.BlankTaken():
            return state
        case fx.BlankWritten(seat=seat, wish=card):
            return replace(state, blanks=(*state.blanks, Blank(card, seat, readers=(seat,))))
        case fx.HandDealt(seat=seat, wishes=cards):
            hand = tuple(card.number for card in cards)
            state = replace(_read_by(state, seat, cards), dealt=state.dealt + hand)
            return _changed(state, seat, hand=hand)
        case fx.GiftsChosen(seat=seat, gifts=gifts):
            return _changed(state, seat, gifts=gifts)
        case fx.GiftsReceived(seat=seat, wishes=cards):
            received = tuple(card.number for card in cards)
            return _changed(_read_by(state, seat, cards), seat, received=received)
        case fx.RankingChosen(seat=seat, ranking=ranking):
            return _changed(state, seat, ranking=ranking)
        case fx.RankingShared(seat=seat, wishes_shared=wishes, ranking_remark=remark):
            shared = (*state.shared, SharedRanking(state.round, seat, wishes, remark))
            return replace(_done(state, seat), shared=shared)
        case fx.StarsEarned(seat=seat, stars=stars):
            return _changed(state, seat, stars=state.seats[seat].stars + stars)
        case fx.RoundScored(seat=seat, round=round_number, stars=stars, points=points):
            result = RoundResult(round_number, stars, points)
            return _changed(state, seat, results=(*state.seats[seat].results, result))
    raise TypeError(f"{type(effect).__name__} is not an effect of 300 Wishes.")


def _changed(state: WishesState, seat: int, **changes: Any) -> WishesState:
    seats = list(state.seats)
    seats[seat] = replace(seats[seat], **changes)
    return replace(state, seats=tuple(seats))


def _done(state: WishesState, seat: int) -> WishesState:
    return replace(state, awaited=tuple(other for other in state.awaited if other != seat))


def _read_by(state: WishesState, seat: int, cards: tuple[Card, ...]) -> WishesState:
    blanks = (
        replace(blank, readers=(*blank.readers, seat)) if blank.card in cards else blank
        for blank in state.blanks
    )
    return replace(state, blanks=tuple(blanks))
