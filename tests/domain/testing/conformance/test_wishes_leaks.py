"""Leaks planted in 300 Wishes, one for each kind of secret in WI-11, are caught."""

import pytest
from msgspec.structs import replace

from domain.editions.content import standard_edition
from domain.games.wishes import GAME
from domain.games.wishes.cards import Stage
from domain.testing.conformance.secrecy import check_secrecy
from domain.testing.conformance.twins import twins_of
from fairtable import Objection
from fairtable.conformance import Nonconformity
from tests.domain.testing.conformance.secrets import wishes

EDITION = standard_edition(GAME)


def check(game, seats):
    """With as many matches as `check_game` plays."""
    check_secrecy(game, EDITION, seats, range(5), wishes)


def neighbour(state, seat):
    return state.seats[(seat + 1) % len(state.seats)]


def received_in_order_of_giver(state, seat):
    gifts = [gift for giver in state.seats for gift in giver.gifts if gift.to_seat == seat]
    return state.stage is Stage.RANKING and [gift.wish_number for gift in gifts]


def discard(own):
    return own.gifts and sorted(set(own.hand) - {gift.wish_number for gift in own.gifts})


def stars_before_sharing(state, seat):
    given = {gift.wish_number for gift in state.seats[seat].gifts}
    return sum(p.stars for other in state.seats for p in other.ranking if p.wish_number in given)


LEAKS = {
    "a hand": lambda state, seat: neighbour(state, seat).hand,
    "a discard, once all else is shared": lambda state, seat: (
        state.stage is Stage.SHARING and len(state.awaited) == 1 and discard(neighbour(state, seat))
    ),
    "the cards of an earlier round": lambda state, seat: (
        state.round == 3 and sorted(state.dealt[:15])
    ),
    "a written blank": lambda state, seat: [blank.card.written for blank in state.blanks],
    "whether a blank was dealt": lambda state, seat: sum(n > 300 for n in state.dealt),
    "a gift, before all have given": lambda state, seat: sorted(
        gift.wish_number for giver in state.seats for gift in giver.gifts if gift.to_seat == seat
    ),
    "who gave what, by the order": received_in_order_of_giver,
    "a ranking, by a star total": stars_before_sharing,
}


@pytest.mark.parametrize("seats", [3, 4])
@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_in_a_seats_table_is_caught(leak, seats):
    class Leaky(type(GAME)):
        def table(self, setup, state, viewer):
            table = super().table(setup, state, viewer)
            if viewer.seat is None:
                return table
            return replace(table, summary=str(LEAKS[leak](state, viewer.seat)))

    with pytest.raises(Nonconformity, match=r"leaks to seat \d through the table"):
        check(Leaky(), seats)


def test_an_error_that_says_who_holds_a_card_is_caught():
    class Helpful(type(GAME)):
        def objection(self, setup, state, seat, notation):
            named = {int(word) for word in notation.split() if word.isdecimal()}
            if state.stage is Stage.GIVING and len(named & set(neighbour(state, seat).hand)) > 2:
                return Objection("WI-3", "Your neighbour holds those.")
            return super().objection(setup, state, seat, notation)

    with pytest.raises(Nonconformity, match="through the answer to `give"):
        check(Helpful(), 4)


def test_twins_can_be_played_again_from_their_scripts():
    pairs = list(twins_of(GAME, EDITION, 4, 0, wishes))
    assert pairs
    for twins in pairs:
        for script, local in zip(twins.scripts, (twins.original, twins.twin), strict=True):
            assert script.perform(GAME).links == local.links
