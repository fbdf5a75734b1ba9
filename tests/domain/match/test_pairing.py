from itertools import combinations
from random import Random

import pytest

from domain.match.pairing import FIRST_RANGE, Seeker, companies

WIDENING = 0.5


def seated(*seekers, seats=2, apart=()):
    def may_sit(one, other):
        return {one, other} not in map(set, apart)

    found = companies(seekers, seats, WIDENING, may_sit)
    return ["".join(seeker.player for seeker in company) for company in found]


def test_the_longest_waiter_takes_the_rival_nearest_to_her_skill():
    assert seated(Seeker("b", 24, 1), Seeker("a", 25, 2), Seeker("c", 25.5, 0)) == ["ac"]


def test_the_range_widens_with_the_wait():
    assert seated(Seeker("a", 20, 15.9), Seeker("b", 30, 0)) == []
    assert seated(Seeker("a", 20, 16), Seeker("b", 30, 0)) == ["ab"]


def test_a_seeker_whom_nobody_fits_holds_nobody_up():
    assert seated(Seeker("a", 50, 9), Seeker("b", 25, 1), Seeker("c", 26, 0)) == ["bc"]


def test_nobody_is_seated_until_every_seat_can_be_filled():
    three = [Seeker(player, 25, 60) for player in "abc"]
    assert seated(*three, seats=4) == []
    assert seated(*three, seats=3) == ["abc"]


def test_players_who_must_stay_apart_get_other_rivals():
    four = [Seeker(player, 25, 9 - at) for at, player in enumerate("abcd")]
    assert seated(*four, apart=["ab"]) == ["ac", "bd"]
    assert seated(*four, seats=3, apart=["bc"]) == ["abd"]


def test_bots_come_only_once_her_time_is_up():
    assert seated(Seeker("a", 25, 29, bots_after=30)) == []
    assert seated(Seeker("a", 25, 30, bots_after=30)) == ["a"]


def test_a_full_company_of_people_comes_before_bots():
    assert seated(Seeker("a", 25, 30, bots_after=30), Seeker("b", 25, 0)) == ["ab"]


def test_a_match_with_bots_takes_only_those_who_have_waited_half_their_own_time():
    others = Seeker("b", 25, 29), Seeker("c", 25, 15, 30), Seeker("d", 25, 14, 30)
    assert seated(Seeker("a", 25, 30, 30), *others, seats=5) == ["ac"]


@pytest.mark.parametrize("seed", range(20))
def test_nobody_is_seated_twice_or_out_of_range_and_no_fitting_pair_is_left(seed):
    rng, seats = Random(seed), 2 + seed % 3
    seekers = [Seeker(str(n), round(rng.gauss(25, 20)), rng.randrange(4)) for n in range(40)]
    found = list(companies(seekers, seats, WIDENING, lambda *_: True))
    taken = [seeker for company in found for seeker in company]

    def fit(one, other):
        return abs(one.skill - other.skill) <= FIRST_RANGE + WIDENING * one.waited

    assert taken and len(taken) == len(set(taken)) == seats * len(found)
    assert all(fit(first, other) for first, *others in found for other in others)
    if seats == 2:
        left = combinations(set(seekers) - set(taken), 2)
        assert not any(fit(one, other) or fit(other, one) for one, other in left)
