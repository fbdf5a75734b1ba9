from itertools import islice
from random import Random

import pytest

from domain.game.audience import SPECTATOR
from domain.games.glamour import GAME
from domain.games.glamour.effects import GlamourEffect
from domain.testing.local_match import LocalMatch, numbered_seed
from domain.testing.simulation import simulate
from tests.domain.games.glamour.positions import STANDARD


@pytest.fixture(scope="module")
def matches():
    return [
        LocalMatch(GAME, seats, numbered_seed(seed)).fill().play_out(Random(seed))
        for seats in (2, 3, 4)
        for seed in range(4)
    ]


def played_steps(matches):
    return [step for local in matches for step in local.steps if step.match.state is not None]


def test_every_card_is_always_in_exactly_one_place(matches):
    for step in played_steps(matches):
        state = step.match.state
        held = [number for her in state.princesses for number in her.outfit + her.hand]
        piled = [n for pile in state.piles for n in (pile.top, *pile.beneath) if n is not None]
        assert sorted(held + piled) == list(range(64))


def test_a_match_ends_with_as_many_turns_for_every_seat(matches):
    for local in matches:
        match = local.match
        bodies = [step.entry.body for step in local.steps]
        rolls = [body.seat for body in bodies if body.move and body.move.notation == "roll"]
        assert match.outline.status == "FINISHED"
        assert {rolls.count(seat) for seat in match.setup.seats} == {match.state.round}


def test_every_effect_cites_a_rule_and_reads_as_a_sentence(matches):
    seen = set()
    for step in played_steps(matches):
        setup = step.match.setup
        assert GAME.table(setup, step.match.state, SPECTATOR).summary.endswith(".")
        for effect in step.entry.body.effects:
            if isinstance(effect, GlamourEffect):
                seen.add(type(effect))
                assert effect.rule in GAME.rule_ids
                assert effect.describe(setup).endswith(".")
    assert seen == set(GAME.effect_types)


def test_a_seat_has_few_moves_each_with_its_own_label(matches):
    for step in played_steps(matches):
        moves = step.match.legal_moves(step.match.state.seat)
        assert len({move.label(step.match.setup) for move in moves}) == len(moves) <= 13


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_random_play_usually_ends_within_40_rounds(seats):
    outcomes = islice(simulate(GAME, STANDARD, seats, seed=0), 50)
    assert sum(outcome.rounds <= 40 for outcome in outcomes) >= 45
