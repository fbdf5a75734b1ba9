from itertools import islice
from random import Random

import pytest

from domain.games.wishes import GAME
from domain.games.wishes.bot import liking
from domain.games.wishes.cards import Gift
from domain.testing.simulation import Tally, simulate
from tests.domain.games.wishes.sitting import EDITION, IN_ORDER, Sitting

# The standard deck runs in four blocks of 75: accomplishments, family, experiences, treasures.
FAMILY, EXPERIENCE, TREASURE = 100, 200, 290


def bot_move(match, seat, seed=0):
    return GAME.bot_move(match.setup, seat, match.table(seat), match.moves(seat), Random(seed))


def wins(seats, matches, bots=()):
    tally = Tally(seats)
    for outcome in islice(simulate(GAME, EDITION, seats, 0, bots), matches):
        tally.add(outcome)
    return [share.mean for share in tally.wins_by_seat]


def test_the_bot_writes_nothing():
    assert {bot_move(Sitting(), 0, seed).notation for seed in range(10)} == {"ready"}


@pytest.mark.parametrize("seats", [3, 4])
def test_the_bot_ranks_by_its_tastes_whatever_its_randomness(seats):
    match = Sitting(seats).until("RANKING")
    (move,) = {bot_move(match, 0, seed) for seed in range(10)}
    by_taste = sorted(match.secrets(0).received, key=lambda card: -liking(0, card))
    assert [each.wish_number for each in move.ranking] == [card.number for card in by_taste]


def test_the_bot_gives_a_seat_the_kind_of_wish_that_she_ranked_best():
    draws = list(IN_ORDER)
    draws[3], draws[16:20] = TREASURE, [17, FAMILY, EXPERIENCE, TREASURE + 1]
    match = Sitting(draws=draws).until("GIVING").play(0, f"give 1 to 1, {TREASURE} to 2, 2 to 3")
    match.finish_stage().play(2, f"rank {TREASURE}:4 6:2 15:1").finish_stage().finish_stage()
    for seed in range(10):
        assert Gift(TREASURE + 1, to_seat=2) in bot_move(match, 0, seed).gifts


def test_bots_that_learn_beat_a_seat_that_gives_at_random():
    assert wins(3, 300, bots={0, 1})[2] < 0.3


@pytest.mark.parametrize("seats", [3, 4])
def test_under_random_play_no_seat_is_more_than_5_points_from_an_even_share(seats):
    assert wins(seats, 500) == pytest.approx([1 / seats] * seats, abs=0.05)
