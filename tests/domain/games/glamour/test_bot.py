from itertools import islice
from random import Random

import pytest

from domain.games.glamour import GAME
from domain.testing.simulation import simulate
from tests.domain.games.glamour.positions import STANDARD, colours, position


def choice(match):
    return GAME.bot_move(
        match.setup, 0, match.table, list(match.moves.values()), Random(0)
    ).notation


def dressed(match):
    while (notation := choice(match)) != "roll":
        match = match.play(notation)
    return colours(match.cinderella.outfit)


def test_the_bot_follows_the_trends():
    match = position(hand=["red dress", "blue shoes"], trends="blue red red red")
    assert dressed(match) == "red red green blue"


def test_the_bot_puts_on_a_full_set_against_the_trends():
    match = position(hand=["blue make-up", "blue dress", "blue shoes"], trends="red red red red")
    assert dressed(match) == "blue blue blue blue"


def test_the_bot_keeps_a_full_set_on_when_it_holds_another():
    reds = ["red make-up", "red dress", "red shoes", "red accessory"]
    assert choice(position(wearing="blue blue blue blue", hand=reds)) == "roll"


def test_the_bot_visits_the_castle_that_completes_its_set():
    match = position(kinds={2: "CASTLE"}, wearing="red red green red", trends="blue blue red blue")
    assert choice(match.roll(1)) == "visit shoes"


def test_a_fabulous_bot_takes_the_road_to_the_ball():
    assert choice(position(roads={1: (18, 37)}, wearing="red red red red").roll(1)) == "go 37"


def test_the_bot_wins_at_least_70_percent_against_random_play():
    outcomes = islice(simulate(GAME, STANDARD, 2, seed=0, sensible={0}), 50)
    assert sum(outcome.winners == (0,) for outcome in outcomes) >= 35


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_bots_mostly_end_the_game_on_points(seats):
    outcomes = islice(simulate(GAME, STANDARD, seats, seed=0, sensible=range(seats)), 25)
    assert sum(outcome.ended_by == "GL-13 POINTS" for outcome in outcomes) >= 20
