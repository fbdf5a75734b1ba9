"""The moves that a seat may make, and why it may make no other."""

from collections.abc import Sequence
from functools import cache
from itertools import permutations

from domain.game.interface import Objection
from domain.game.vocabulary import Move
from domain.games.wishes.cards import Gift, Placing, Stage
from domain.games.wishes.moves import Give, Rank, Ready, Share, Write
from domain.games.wishes.state import WishesState

_SLOTS_BY_WISHES_RECEIVED = {3: ((4, 3, 1), (4, 2, 1)), 4: ((4, 3, 2, 1),)}


def legal_moves(state: WishesState, seat: int) -> Sequence[Move]:
    match state.stage:
        case Stage.WRITING:
            return (Ready(), Write()) if state.blanks_left else (Ready(),)
        case Stage.GIVING:
            return _ways_to_give(state, seat)
        case Stage.RANKING:
            return _ways_to_rank(state.seats[seat].received)
        case Stage.SHARING:
            return (Share(),)
    return ()


def _ways_to_give(state: WishesState, seat: int) -> list[Give]:
    """The same number of wishes to each other seat, and one left over (WI-3)."""
    hand = state.seats[seat].hand
    others = tuple(other for other in range(len(state.seats)) if other != seat)
    return [
        Give(tuple([Gift(hand[position], receiver) for receiver, position in way]))
        for way in _ways_to_divide(len(hand), others)
    ]


@cache
def _ways_to_divide(hand_size: int, others: tuple[int, ...]) -> list[tuple[tuple[int, int], ...]]:
    """Each way is pairs of a receiver and a position in the hand."""
    receivers = others * ((hand_size - 1) // len(others))
    orders = permutations(range(hand_size), len(receivers))
    return sorted({tuple(sorted(zip(receivers, order, strict=True))) for order in orders})


def _ways_to_rank(received: tuple[int, ...]) -> list[Rank]:
    """Four stars for the best and one for the worst, and no slot twice (WI-5)."""
    return [
        Rank(tuple(map(Placing, best_first, slots)))
        for best_first in permutations(received)
        for slots in _SLOTS_BY_WISHES_RECEIVED[len(received)]
    ]


_OUT_OF_STAGE = {
    "write": (Stage.WRITING, Objection("WI-2", "Wishes are written only before the shuffle.")),
    "ready": (Stage.WRITING, Objection("WI-2", "Everyone is ready already.")),
    "give": (Stage.GIVING, Objection("WI-4", "Wishes are given only right after the deal.")),
    "rank": (Stage.RANKING, Objection("WI-5", "Wishes are ranked between giving and sharing.")),
    "share": (Stage.SHARING, Objection("WI-6", "Sharing begins when all have ranked.")),
}
_DONE_ALREADY = {
    Stage.WRITING: Objection("WI-2", "You have said that you are ready."),
    Stage.GIVING: Objection("WI-4", "You have given your wishes, and that is final."),
    Stage.RANKING: Objection("WI-5", "You have ranked your wishes, and that is final."),
    Stage.SHARING: Objection("WI-6", "You have shared your ranking."),
    Stage.OVER: Objection("WI-9", "All the rounds have been played."),
}
_HOW_TO_GIVE_BY_SEATS = {
    3: "Give two wishes from your hand to each other seat, in order of seat and then of card.",
    4: "Give one wish from your hand to each other seat, in seat order.",
}
_HOW_TO_RANK_BY_SEATS = {
    3: "Rank the wishes that you received, best first, with 4, 3, 2 and 1 stars.",
    4: "Rank the wishes that you received, best first, with 4 stars, then 3 or 2, then 1.",
}


def objection(state: WishesState, seat: int, notation: str) -> Objection:
    """Uses only public facts, so that guessing a card doesn't reveal where it is (WI-11)."""
    if seat not in state.awaited:
        return _DONE_ALREADY[state.stage]
    verb = notation.partition(" ")[0]
    if verb in _OUT_OF_STAGE:
        its_stage, out_of_stage = _OUT_OF_STAGE[verb]
        if its_stage is not state.stage:
            return out_of_stage
    match state.stage:
        case Stage.WRITING if state.blanks_left:
            return Objection("WI-2", "Write a wish, sent as the move's text, or say you are ready.")
        case Stage.WRITING:
            return Objection("WI-2", "All three blank cards are taken.")
        case Stage.GIVING:
            return Objection("WI-3", _HOW_TO_GIVE_BY_SEATS[len(state.seats)])
        case Stage.RANKING:
            return Objection("WI-5", _HOW_TO_RANK_BY_SEATS[len(state.seats)])
    return Objection("WI-6", "It is time to share. Any words on why go in the move's text.")
