from itertools import product
from random import Random

import pytest

from domain.game.vocabulary import Luck
from domain.report.luck import Tallies, unevenness

DIE = (1, 2, 3, 4, 5, 6)


def judged(*seats, faces=DIE):
    tallies = Tallies()
    for seat, rolls in enumerate(seats):
        for face in rolls:
            tallies.add(str(seat), Luck(seat, "the die", face, faces))
    return unevenness(tallies)


def test_at_most_two_in_a_hundred_fair_histories_are_called_unusual():
    chances = []
    for seed in range(1000):
        rng = Random(seed)
        seats = (rng.choices(DIE, k=rng.choice((8, 20, 300))) for _ in range(rng.randint(1, 4)))
        chances.append(judged(*seats))
    assert sum(found.is_unusual for found in chances) <= 20
    # The figure that a parent reads errs on the high side, by less than a factor of two.
    assert 50 <= sum(found.chance <= 0.1 for found in chances) <= 130


@pytest.mark.parametrize("face", DIE)
def test_a_face_that_shows_a_third_of_the_time_in_300_rolls_is_unusual(face):
    for seed in range(20):
        rng = Random(seed)
        loaded = rng.choices(DIE, [5 if one == face else 2 for one in DIE], k=300)
        found = judged(*(rng.choices(DIE, k=300) for _ in range(3)), loaded)
        assert found.is_unusual
        assert found.tally.who == "3"


def test_a_die_that_runs_low_on_no_single_face_is_caught_by_its_average():
    found = judged([1, 2, 3] * 62 + [4, 5, 6] * 38)
    assert (found.is_unusual, found.face) == (True, None)


def test_the_same_rolls_are_less_remarkable_among_more_seats():
    lucky, even = [6] * 7 + [1, 2, 3], [*DIE, 1, 3, 4, 6]
    assert judged(lucky, even, even, even).chance > 3 * judged(lucky).chance


def test_the_chance_is_never_below_the_exact_one():
    chances = [judged(rolls).chance for rolls in product(DIE, repeat=3)]
    for chance in set(chances):
        assert sum(other <= chance for other in chances) / len(chances) <= chance * 1.05


def test_a_spinner_with_repeated_faces_is_held_to_its_own_odds():
    spins = [1] * 300 + [2] * 100
    assert not judged(spins, faces=(1, 1, 1, 2)).is_unusual
    assert judged(spins, faces=(1, 2)).is_unusual
    assert judged([1, 1], faces=(1, 1)) is None
