from collections import Counter
from enum import StrEnum
from itertools import islice

import pytest

from domain.editions.content import standard_edition
from domain.game.catalogue import installed_games
from domain.game.interface import Game
from domain.game.vocabulary import Edition, Effect, Move, Table, TextUse
from domain.testing import simulation
from domain.testing.simulation import Outcome, Sample, Tally, simulate
from domain.values import Value
from domain.values.errors import Refusal


class Cause(StrEnum):
    ALL_SPOKE = "ALL_SPOKE"


class Say(Move, frozen=True):
    text_use = TextUse.REQUIRED
    number: int


class Said(Effect, frozen=True):
    number: int


class Ended(Effect, frozen=True):
    cause: Cause


class Numbers(Value, frozen=True):
    said: tuple[int, ...] = ()


class HighestNumber(Game):
    """Three seats each say 0 or 1, and the highest wins. Its bot says 1."""

    name, min_seats, max_seats = "Highest Number", 3, 3

    def initial_state(self, setup):
        return Numbers()

    def begin(self, turn):
        pass

    def awaited(self, state):
        return [len(state.said)] if len(state.said) < 3 else []

    def legal_moves(self, setup, state, seat):
        return [Say(0), Say(1)]

    def objection(self, setup, state, seat, notation):
        raise AssertionError("A simulation makes only legal moves.")

    def play(self, turn, seat, move):
        assert turn.text is not None
        turn.emit(Said(move.number, rule="HN-1"))
        if seat == 2:
            turn.emit(Ended(Cause.ALL_SPOKE, rule="HN-2"))

    def apply(self, setup, state, effect):
        return Numbers((*state.said, effect.number)) if isinstance(effect, Said) else state

    def table(self, setup, state, viewer):
        return Table(summary="")

    def scores(self, setup, state):
        return state.said

    def bot_move(self, setup, seat, table, moves, rng):
        return Say(1)


def toy_matches(count, seats=3, seed=0, sensible=()):
    edition = Edition(game="highest-number", name="Plain")
    return list(islice(simulate(HighestNumber(), edition, seats, seed, sensible), count))


def sample_of(*values):
    sample = Sample()
    for value in values:
        sample.add(value)
    return sample


def test_an_outcome_tells_length_winners_rules_and_ending():
    (outcome,) = toy_matches(1, sensible={0, 1, 2})
    fired = Counter({"HN-1": 3, "HN-2": 1})
    assert outcome == Outcome(3, None, 0, (0, 1, 2), fired, "HN-2 ALL_SPOKE")


def test_only_the_named_seats_are_played_by_the_bot():
    winners = {outcome.winners for outcome in toy_matches(100, sensible={1})}
    assert winners == {(1,), (0, 1), (1, 2), (0, 1, 2)}


def test_the_seed_alone_decides_the_matches():
    assert toy_matches(30, seed=1) == toy_matches(30, seed=1) != toy_matches(30, seed=-1)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"seats": 5}, "3 to 3 seats, not 5"), ({"sensible": [3]}, "no seat 3")],
)
def test_impossible_seats_are_refused_before_any_match(options, message):
    with pytest.raises(Refusal, match=message):
        toy_matches(0, **options)


def test_a_match_that_does_not_end_is_reported(monkeypatch):
    monkeypatch.setattr(simulation, "MOST_MOVES", 2)
    with pytest.raises(Refusal, match="had not ended after 2 moves"):
        toy_matches(1)


def test_a_tally_splits_shared_wins_and_counts_positions_from_the_first_mover():
    tally = Tally(seats=3)
    tally.add(Outcome(10, 4, 2, (0,), Counter({"A": 3}), "A"))
    tally.add(Outcome(20, 6, 0, (1, 2), Counter({"A": 1, "B": 1}), "B"))
    assert [wins.mean for wins in tally.wins_by_seat] == [0.5, 0.25, 0.25]
    assert [wins.mean for wins in tally.wins_by_position] == [0, 0.75, 0.25]
    assert (tally.moves.mean, tally.rounds.mean) == (15, 5)
    assert (tally.times_fired, tally.matches_fired_in) == ({"A": 4, "B": 1}, {"A": 2, "B": 1})
    assert tally.endings == {"A": 1, "B": 1}


def test_a_percentile_is_the_least_value_that_so_many_stay_within():
    sample = sample_of(*range(10, 0, -1))
    assert [sample.percentile(percent) for percent in (0, 50, 90, 91, 100)] == [1, 5, 9, 10, 10]


def test_the_margin_is_that_of_a_95_percent_confidence_interval():
    assert sample_of(*[0, 1] * 5000).margin == pytest.approx(0.0098, abs=1e-5)
    assert sample_of(1).margin is None


@pytest.mark.parametrize("game", installed_games().games, ids=lambda game: game.id)
def test_every_installed_game_can_be_simulated_with_a_bot_among_random_seats(game):
    for outcome in islice(simulate(game, standard_edition(game), game.max_seats, 0, {0}), 3):
        assert outcome.winners
        assert set(outcome.rules_fired) <= set(game.rule_ids)
