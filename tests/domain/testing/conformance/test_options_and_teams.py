"""Each check of options and teams can fail, and a game without them still passes."""

from enum import StrEnum
from typing import Annotated

import msgspec
import pytest

import fairtable as ft
from domain.editions.content import standard_edition
from domain.match.entry import MATCH_EFFECTS
from domain.testing.conformance import api_types
from domain.testing.conformance.options import extremes
from fairtable.conformance import Nonconformity, check_game, check_playthroughs, record_playthroughs
from tests.domain.match.bids import Bids
from tests.domain.testing.conformance.test_leaks import may_learn
from tests.domain.testing.conformance.test_suite import bids_with, described, with_effect

Size = Annotated[int, ft.between(1, 9), ft.doc("Something.")]


class Pace(StrEnum):
    SLOW = "SLOW"
    FAST = "FAST"


def with_options(*fields, base=ft.Options):
    namespace = {"__doc__": "Something."}
    kind = msgspec.defstruct("Chosen", fields, bases=(base,), frozen=True, namespace=namespace)
    return {"options_type": kind}


def in_teams(*teams):
    return {"teams_for": lambda *_: teams}


def failing_at_size_9(self, setup, state):
    return [] if setup.options.size == 9 else Bids.scores(self, setup, state)


def leaking_at_size_2(self, setup, state, viewer):
    whole_truth = ft.Viewer(sees_all=True)
    return Bids.table(self, setup, state, whole_truth if setup.options.size == 2 else viewer)


SIZED = with_options(("size", Size, 5))
BREACHES = {
    "must be a subclass of `Options`": with_options(base=ft.Value),
    "Chosen.size: it needs a description": with_options(("size", bool, True)),
    "Chosen.motto: an option is a bool": with_options(("motto", described(str), "")),
    "Chosen.size: an option is a bool": with_options(("size", described(int), 1)),
    "Chosen.size: it needs a default": with_options(("size", Size)),
    "Chosen.size: it needs a default within its range": with_options(("size", Size, 0)),
    "the options are refused: `options.size`: Too big.": SIZED
    | {"option_faults": lambda *_: [ft.Fault("size", "Too big.")]},
    'options {"size":9}: seed 0: version 2: `scores`': SIZED | {"scores": failing_at_size_9},
    "not [(0, 1), (1,)]": in_teams((0, 1), (1,)),
    "teams of seats 0 to 1": in_teams((0, 2)),
    "not [()]": in_teams(()),
    "the partners in seats [0, 1] must share a place": in_teams((0, 1)),
}


@pytest.mark.parametrize("message", BREACHES)
def test_a_breach_of_the_contract_is_named(message):
    with pytest.raises(Nonconformity) as raised:
        check_game(bids_with(**BREACHES[message]), may_learn=may_learn, seats=2)
    assert message in str(raised.value)


def test_each_choice_is_tried_and_the_lowest_and_highest_number_that_the_game_takes():
    def at_most_7(self, edition, seats, options):
        return [ft.Fault("size", "Too big.")] if options.size > 7 else []

    fields = ("size", Size, 5), ("open", bool, False), ("pace", Pace | None, Pace.SLOW)
    game = bids_with(**with_options(*fields), option_faults=at_most_7)
    tried = '{"size":1} {"size":7} {"open":true} {"pace":"FAST"} {"pace":null}'
    assert extremes(game, standard_edition(game), 2) == tried.split()


def test_secrecy_is_checked_under_the_options_given():
    game = bids_with(**SIZED, table=leaking_at_size_2)
    check_game(game, may_learn=may_learn, seats=2, options={"size": 3})
    with pytest.raises(Nonconformity, match="a secret leaks"):
        check_game(game, may_learn=may_learn, seats=2, options={"size": 2})


def test_playthroughs_keep_their_options_and_catch_changed_teams():
    def teams_for(self, seats, options):
        return [(0,)] if options.size == 2 else []

    stored = record_playthroughs(bids_with(**SIZED), options={"size": 2})
    check_playthroughs(bids_with(**SIZED), stored)
    with pytest.raises(Nonconformity, match="drifted"):
        check_playthroughs(bids_with(**SIZED, teams_for=teams_for), stored)


def field_names(kinds):
    return {field.name for kind in kinds for field in msgspec.structs.fields(kind)}


@pytest.mark.parametrize(
    "name", sorted(field_names(MATCH_EFFECTS) - field_names(Bids.effect_types) - {"text"})
)
def test_a_clash_with_a_shared_field_only_warns(name):
    game = bids_with(**with_effect((name, described(tuple[bool, ...]))))
    with pytest.warns(UserWarning, match="in Extra, so a query that selects both needs an alias"):
        check_game(game, may_learn=may_learn, seats=2, matches=1)


def test_the_shared_effects_do_not_clash_with_each_other():
    shared = api_types._uses(MATCH_EFFECTS)
    assert list(api_types._clashes(shared, shared)) == []
