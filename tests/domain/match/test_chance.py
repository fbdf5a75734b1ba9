import hmac
from collections import Counter as Tally

import pytest

from domain.game.chance import Counter, Seed, SeededChance
from domain.match import commands as cmd
from domain.testing.local_match import numbered_seed
from tests.domain.match.bids import Dealt
from tests.domain.match.tables import HOST, bid_until_the_end, effects, started

SECRET = bytes(range(32))
SEED = Seed(SECRET)


def numbers(bound, count, counter=Counter.MAIN, entropy=()):
    return [SEED.number(entropy, counter, n, bound) for n in range(count)]


def cards(local):
    return [dealt.card for step in local.steps for dealt in effects(step, Dealt)]


def test_a_draw_is_the_first_48_bits_of_an_hmac_under_seed_and_entropy():
    key = hmac.digest(SECRET, b"chance:aa,bb", "sha256")
    expected = int.from_bytes(hmac.digest(key, b"MAIN:7:0", "sha256")[:6])
    assert SEED.number(["aa", "bb"], Counter.MAIN, 7, 2**48) == expected


def test_a_die_is_uniform():
    tally = Tally(numbers(6, 6000))
    chi_squared = sum((count - 1000) ** 2 / 1000 for count in tally.values())
    assert sorted(tally) == [0, 1, 2, 3, 4, 5]
    assert chi_squared < 20.5  # Five degrees of freedom, p = 0.001.


def test_a_bound_that_does_not_divide_the_sample_range_has_no_bias():
    # Without rejection, the lowest third would come up half of the time.
    low = sum(number < 2**46 for number in numbers(3 * 2**46, 3000))
    assert 900 < low < 1100


@pytest.mark.timeout(10)
@pytest.mark.parametrize("bound", [0, 2**48 + 1])
def test_a_draw_among_none_or_too_many_is_an_error(bound):
    with pytest.raises(ValueError, match="options"):
        SEED.number((), Counter.MAIN, 0, bound)


def test_each_counter_and_each_order_of_entropy_has_draws_of_its_own():
    streams = [
        numbers(1000, 5),
        numbers(1000, 5, Counter.OPTIONAL),
        numbers(1000, 5, entropy=("a", "b")),
        numbers(1000, 5, entropy=("b", "a")),
    ]
    assert len(set(map(tuple, streams))) == 4


def test_draws_are_numbered_on_by_counter():
    chance = SeededChance(SEED, (), main=5, optional=2)
    picked = [chance.pick("abc"), chance.pick("abc", optional=True), chance.pick("abc")]
    assert [(draw.counter, draw.n) for draw in chance.draws] == [
        (Counter.MAIN, 5),
        (Counter.OPTIONAL, 2),
        (Counter.MAIN, 6),
    ]
    assert picked == ["abc"[draw.value] for draw in chance.draws]


def test_neither_an_extra_entry_nor_an_optional_draw_rerolls_anything():
    plain, busy = started(clock_seconds=60), started(clock_seconds=60)
    busy.play(1, "flip")
    busy.play(2, "speak", "Hello")
    busy.ask(cmd.ExtendClocks(1))
    busy.ask(cmd.Resign(), HOST)
    bid_until_the_end(plain, [0, 1, 2])
    bid_until_the_end(busy, [2, 2, 2])
    assert len(cards(plain)) == 15
    assert cards(busy) == cards(plain)


def test_the_seed_shows_in_no_repr_and_no_entry():
    local = started()
    bid_until_the_end(local, [0, 1, 2])
    printed = repr(local.seed) + repr(local.steps) + repr([bytes(x.body) for x in local.links])
    assert local.seed.reveal() not in printed
    assert repr(bytes.fromhex(local.seed.reveal())) not in printed


def test_salts_differ_by_version_and_by_seed():
    assert len({numbered_seed(seed).salt(version) for seed in (1, 2) for version in (1, 2)}) == 4
