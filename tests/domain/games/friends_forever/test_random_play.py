import re
from itertools import islice
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from domain.games.friends_forever import GAME
from domain.games.friends_forever.edition import Symbol
from domain.match.aggregate import replay
from domain.testing.local_match import LocalMatch, numbered_seed
from domain.testing.simulation import simulate
from tests.domain.games.friends_forever.positions import (
    EDITION,
    FINISH,
    STANDARD,
)


@pytest.fixture(scope="module")
def matches():
    return [
        LocalMatch(GAME, seats, numbered_seed(seed)).fill().play_out(Random(seed))
        for seats in (2, 3, 4)
        for seed in range(25)
    ]


def states(matches):
    return (step.match for local in matches for step in local.steps if step.match.state)


def test_random_play_ends_with_one_princess_on_finish(matches):
    for local in matches:
        assert local.match.outline.is_over
        assert local.match.state.spaces.count(STANDARD.finish) == 1


def test_ff_13_castle_and_boxes_always_hold_sixty_gems_fifteen_of_each_colour(matches):
    for match in states(matches):
        by_colour = list(zip(match.state.castle, *match.state.boxes, strict=True))
        assert [sum(counts) for counts in by_colour] == [15] * 4
        assert min(map(min, by_colour)) >= 0


def test_a_trade_never_asks_a_seat_to_make_its_only_choice(matches):
    for match in states(matches):
        for seat in GAME.awaited(match.state):
            notations = [move.notation for move in match.legal_moves(seat)]
            assert len(notations) > 1 or notations[0].startswith(("spin", "give"))


def test_replay_reaches_the_live_state_and_the_state_survives_json(matches):
    for local in matches[::10]:
        for replayed, live in zip(replay(local.blank, local.links), local.steps, strict=True):
            stored = msgspec.json.encode(replayed.match.state)
            assert msgspec.json.decode(stored, type=GAME.state_type | None) == live.match.state


def test_every_effect_cites_a_rule_and_reads_as_a_sentence(matches):
    for local in matches:
        effects = (effect for step in local.steps for effect in step.entry.body.effects)
        for effect in effects:
            if isinstance(effect, GAME.effect_types):
                assert effect.rule in GAME.rule_ids
                assert re.fullmatch(r"[A-Z][^{}]+\.", effect.describe(local.match.setup))


def test_a_track_of_gem_spaces_and_a_spinner_of_ones_still_ends_within_a_round_a_space():
    middle = (replace(space, symbol=Symbol.GEM) for space in EDITION.track[1:-1])
    slowest = replace(EDITION, spinner=(1,), track=(EDITION.track[0], *middle, EDITION.track[-1]))
    assert not list(GAME.edition_faults(slowest))
    outcomes = islice(simulate(GAME, slowest, seats=4, seed=0), 20)
    assert max(outcome.rounds for outcome in outcomes) <= FINISH
