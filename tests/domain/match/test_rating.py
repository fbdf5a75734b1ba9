"""What results do to ratings since the upgrade."""

from collections import Counter, defaultdict
from datetime import timedelta

import pytest
from openskill.models import BradleyTerryFull

from domain.match import commands as cmd
from domain.match.rating import Rating, Result
from domain.testing.local_match import player_in
from tests.domain.match import sittings
from tests.domain.match.sittings import id_of, leave_two_sides, move, play_on, resign, sitting
from tests.domain.match.tables import HOST, started
from tests.examples.tandem import TANDEM

every_game = pytest.mark.parametrize("game", sittings.EVERY_GAME, ids=id_of)


def result_of(local):
    return Result.by_current_rules(local.match.outline, (step.entry for step in local.steps))


def ratings_after(local, *before):
    """By seat. Those who are not given are newcomers."""
    ratings = defaultdict(Rating, {player_in(seat): one for seat, one in enumerate(before)})
    after = result_of(local).rated_from(ratings).ratings_after
    return [after[player_in(seat)] for seat in local.match.setup.seats]


def fewest_moves(local):
    moves = Counter(step.entry.body.seat for step in local.steps if step.entry.body.move)
    return min(sum(moves[seat] for seat in side) for side in local.match.outline.sides)


def until_each_side_has_moved(local, times):
    return play_on(local, lambda _: fewest_moves(local) >= times)


@every_game
@pytest.mark.parametrize("moves", [0, 1])
def test_a_match_given_up_before_each_side_has_moved_twice_lifts_nobody(game, moves):
    local = leave_two_sides(until_each_side_has_moved(sitting(game), moves))
    resign(local, 0)
    (winning_side,) = local.match.outline.sides_left
    for seat, rating in enumerate(ratings_after(local)):
        assert rating == Rating() if seat in winning_side else rating.points < 0


@every_game
def test_once_each_side_has_moved_twice_a_resignation_is_an_ordinary_win(game):
    local = leave_two_sides(until_each_side_has_moved(sitting(game), 2))
    resign(local, 0)
    loser, winner, *_ = ratings_after(local)
    assert loser.mu < 25 < winner.mu
    assert (winner.matches, winner.wins, loser.matches, loser.wins) == (1, 1, 1, 0)


def test_those_who_play_on_are_rated_as_if_the_early_quitter_had_never_come():
    three, two = started(3), started(2)
    resign(three, 2)
    for local in (three, two):
        while waits := local.match.outline.waits:
            seat = waits[0].seat
            move(local, seat) if seat == 2 else local.play(seat, f"bid {seat}")
    *stayed, quitter = ratings_after(three)
    assert stayed == ratings_after(two)
    assert quitter.mu < 25


def test_resigning_at_once_to_a_far_better_player_adds_no_points():
    local, novice = started(2), Rating(mu=5, sigma=12)
    resign(local, 0)
    loser, _ = ratings_after(local, novice, Rating(mu=60, sigma=1))
    assert (loser.points, loser.matches) == (novice.points, 1)


def test_partners_are_rated_as_a_team_and_both_lose_when_one_resigns():
    local = until_each_side_has_moved(sitting(TANDEM), 2)
    resign(local, 0)
    model = BradleyTerryFull()
    lost, won = model.rate([[model.rating(), model.rating()] for _ in range(2)], ranks=[2, 1])
    assert [rating.mu for rating in ratings_after(local)] == [lost[0].mu, won[0].mu] * 2
    assert lost[0].ordinal() < 0


def test_resigning_is_a_loss_even_while_the_rival_is_away():
    local = started(2, clock_seconds=10)
    while not local.match.outline.seats[1].away:
        local.play(0, "bid 0")
        local.now += timedelta(seconds=10)
        local.ask(cmd.ClockPlay("bid 0", seat=1))
    sittings.ask_today(local, cmd.Resign(), HOST)
    assert result_of(local).is_rated
    assert not Result.of(local.match.outline).is_rated


@every_game
def test_a_match_that_was_created_unrated_is_not_rated(game):
    local = leave_two_sides(sitting(game, rated=False))
    resign(local, 0)
    assert not result_of(local).is_rated
