"""From a move to its effects."""

from collections.abc import Sequence

from domain.game.interface import Turn
from domain.game.vocabulary import Move
from domain.games.wishes import effects as fx
from domain.games.wishes.cards import (
    HAND_SIZE_BY_SEATS,
    Card,
    Gift,
    Placing,
    SharedWish,
    Stage,
    blank_numbers,
)
from domain.games.wishes.edition import WishesEdition
from domain.games.wishes.moves import Give, Rank, Ready, Share, Write
from domain.games.wishes.options import rounds
from domain.games.wishes.state import WishesState, face, faces

WishesTurn = Turn[WishesEdition, WishesState]


def begin(turn: WishesTurn) -> None:
    turn.emit(fx.StageBegun(1, Stage.WRITING, rule="WI-2"))


def play(turn: WishesTurn, seat: int, move: Move) -> None:
    match move:
        case Write():
            write(turn, seat)
        case Ready():
            say_ready(turn, seat)
        case Give(gifts=gifts):
            give(turn, seat, gifts)
        case Rank(ranking=ranking):
            rank(turn, seat, ranking)
        case Share():
            share(turn, seat)


def write(turn: WishesTurn, seat: int) -> None:
    """The blank is drawn at random (WI-2), since numbering blanks in order would reveal authors."""
    taken = {blank.card.number for blank in turn.state.blanks}
    free = [number for number in blank_numbers(turn.edition) if number not in taken]
    card = Card(turn.pick(free, optional=True), category=None, printed=None, written=turn.text)
    turn.emit(fx.BlankTaken(seat, rule="WI-2"))
    turn.emit(fx.BlankWritten(seat, card, rule="WI-2"))


def say_ready(turn: WishesTurn, seat: int) -> None:
    turn.emit(fx.SeatDone(seat, Stage.WRITING, rule="WI-2"))
    if not turn.state.awaited:
        deal(turn, 1)


def deal(turn: WishesTurn, round_number: int) -> None:
    """Each seat gets a hand (WI-3) from the cards that no round has used (WI-9)."""
    turn.emit(fx.StageBegun(round_number, Stage.GIVING, rule="WI-9"))
    printed = range(1, len(turn.edition.wishes) + 1)
    written = (blank.card.number for blank in turn.state.blanks)
    deck = sorted({*printed, *written}.difference(turn.state.dealt))
    for seat in turn.setup.seats:
        hand = tuple(sorted(draw(turn, deck) for _ in range(hand_size(turn))))
        turn.emit(fx.HandDealt(seat, faces(turn.setup, turn.state, hand), rule="WI-3"))


def hand_size(turn: WishesTurn) -> int:
    return HAND_SIZE_BY_SEATS[len(turn.setup.seats)]


def draw(turn: WishesTurn, deck: list[int]) -> int:
    number = turn.pick(deck)
    deck.remove(number)
    return number


def give(turn: WishesTurn, seat: int, gifts: tuple[Gift, ...]) -> None:
    (left_over,) = set(turn.state.seats[seat].hand) - {gift.wish_number for gift in gifts}
    turn.emit(fx.GiftsChosen(seat, gifts, left_over, rule="WI-3"))
    turn.emit(fx.SeatDone(seat, Stage.GIVING, rule="WI-4"))
    if not turn.state.awaited:
        deliver(turn)


def deliver(turn: WishesTurn) -> None:
    """Wishes arrive together and sorted by card, which says nothing of their givers (WI-4)."""
    turn.emit(fx.StageBegun(turn.state.round, Stage.RANKING, rule="WI-4"))
    for seat in turn.setup.seats:
        received = tuple(sorted(givers_to(turn.state, seat)))
        turn.emit(fx.GiftsReceived(seat, faces(turn.setup, turn.state, received), rule="WI-4"))


def givers_to(state: WishesState, seat: int) -> dict[int, int]:
    """The giver of each card that `seat` was given."""
    return {
        gift.wish_number: giver
        for giver, giver_state in enumerate(state.seats)
        for gift in giver_state.gifts
        if gift.to_seat == seat
    }


def rank(turn: WishesTurn, seat: int, ranking: tuple[Placing, ...]) -> None:
    turn.emit(fx.RankingChosen(seat, ranking, rule="WI-5"))
    turn.emit(fx.SeatDone(seat, Stage.RANKING, rule="WI-5"))
    if not turn.state.awaited:
        turn.emit(fx.StageBegun(turn.state.round, Stage.SHARING, rule="WI-6"))


def share(turn: WishesTurn, seat: int) -> None:
    """Her ranking and its givers become known (WI-6), and the givers get the stars (WI-7)."""
    givers = givers_to(turn.state, seat)
    wishes = tuple(
        SharedWish(
            face(turn.setup, turn.state, placing.wish_number),
            placing.stars,
            givers[placing.wish_number],
        )
        for placing in turn.state.seats[seat].ranking
    )
    turn.emit(fx.RankingShared(seat, wishes, turn.text, rule="WI-6"))
    for giver in sorted(set(givers.values())):
        stars = sum(wish.stars for wish in wishes if wish.giver == giver)
        turn.emit(fx.StarsEarned(giver, stars, rule="WI-7"))
    if not turn.state.awaited:
        end_round(turn)


def end_round(turn: WishesTurn) -> None:
    round_number = turn.state.round
    totals = [seat.stars for seat in turn.state.seats]
    for seat, stars in enumerate(totals):
        turn.emit(fx.RoundScored(seat, round_number, stars, points_for(stars, totals), rule="WI-8"))
    if round_number < rounds(turn.setup):
        deal(turn, round_number + 1)
    else:
        turn.emit(fx.StageBegun(round_number, Stage.OVER, rule="WI-9"))


def points_for(stars: int, totals: Sequence[int]) -> int:
    """3 for the highest distinct total, 2 for the next, and 1 for the rest (WI-8)."""
    better_totals = {total for total in totals if total > stars}
    return max(3 - len(better_totals), 1)
