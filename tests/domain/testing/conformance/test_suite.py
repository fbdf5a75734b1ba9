"""Each check apart from secrecy can fail, and says what is wrong and where."""

from itertools import count
from typing import Annotated

import msgspec
import pytest
from msgspec.structs import replace

import fairtable as ft
from domain.editions.content import standard_edition
from domain.testing.conformance import script
from fairtable.conformance import Nonconformity, check_game, check_playthroughs, record_playthroughs
from tests.domain.match.bids import BIDS, Bid, Bids, BidsEdition, BidsEffect, Number, Opened, Speak
from tests.domain.testing.conformance.test_leaks import may_learn

TICKS = count()


def bids_with(**changes):
    return type("Changed", (Bids,), changes)()


def with_effect(*fields, name="Extra", base=BidsEffect, docstring="Something."):
    kind = msgspec.defstruct(
        name, fields, bases=(base,), frozen=True, namespace={"__doc__": docstring}
    )
    return {"effect_types": (*Bids.effect_types, kind)}


def described(kind):
    return Annotated[kind, ft.doc("Something.")]


def beginning_with(effect):
    def begin(self, turn):
        turn.emit(effect())
        Bids.begin(self, turn)

    return {"begin": begin}


def offering(moves):
    return {"legal_moves": lambda *_: moves}


def counting_its_calls(self, setup, state, effect):
    state = Bids.apply(self, setup, state, effect)
    return replace(state, totals=(next(TICKS), *state.totals[1:]))


class Counted(ft.Value, frozen=True):
    """Something."""

    place: described(str)


class TypedEdition(BidsEdition, frozen=True):
    """Something."""

    type: described(str) = "plain"


BREACHES = {
    "TypedEdition.type hides a field": {"edition_type": TypedEdition},
    "`id` must be": {"id": "Bids!"},
    "`characters` must be": {"characters": Bids.characters[:2]},
    "the edition is for the game 'bids'": {"id": "other"},
    "the edition has faults: cards: Too few.": {
        "edition_faults": lambda *_: [ft.Fault("cards", "Too few.")]
    },
    'Extra or its base class needs `tag=prefixed("Bids")`': with_effect(base=ft.Effect),
    "Extra needs a docstring": with_effect(docstring=None),
    "Extra.size: it needs a description": with_effect(("size", int)),
    "Extra.size: the API has no FloatType": with_effect(("size", described(float))),
    "Extra.size: the API has no ListType": with_effect(("size", described(list[int]))),
    "Extra.size: the API has no UnionType": with_effect(("size", described(int | str))),
    "Extra.text hides a field": with_effect(("text", described(str))),
    "two classes would both be BidsOpened": with_effect(("seat", Number), name="Opened"),
    "`card` is Int! in Dealt but Int in Extra": with_effect(("card", described(int | None))),
    "Opened is not in `effect_types`": {
        "effect_types": tuple(kind for kind in Bids.effect_types if kind is not Opened)
    },
    "version 2: Opened cites XX-1": beginning_with(lambda: Opened(0, rule="XX-1")),
    "its objection cites XX-1": {"objection": lambda *_: ft.Objection("XX-1", "No.")},
    "the game raised ValueError": {"objection": lambda self, setup, state, seat, text: int(text)},
    "seed 0: version 2: seat 0: it is awaited, but has no legal move": offering([]),
    "two moves share a notation": offering([Bid(0), Bid(0)]),
    "it has 1001 legal moves": offering([Bid(amount) for amount in range(1001)]),
    "the bot chose a move that is not legal": {"bot_move": lambda *_: Bid(9)},
    "the bot has no words": {"bot_move": lambda *_: Speak()},
    "the state does not survive JSON": {
        "initial_state": lambda self, setup: replace(Bids.initial_state(self, setup), totals=[0, 0])
    },
    "`scores` must give one int for each seat": {"scores": lambda *_: [0]},
    "`places` for the seats [1]": {"places": lambda *_: {0: 1, 1: 2}},
    "the same seed and moves gave another log": beginning_with(lambda: Opened(next(TICKS))),
    "version 2: replay differs from the live match": {"apply": counting_its_calls},
}


@pytest.mark.parametrize("message", BREACHES)
def test_a_breach_of_the_contract_is_named(message):
    with pytest.raises(Nonconformity) as raised:
        check_game(bids_with(**BREACHES[message]), may_learn=may_learn)
    assert message in str(raised.value)


def test_a_match_that_never_ends_is_caught(monkeypatch):
    monkeypatch.setattr(script, "MOST_ENTRIES", 50)
    with pytest.raises(Nonconformity, match=r"bids, 2 seats: seed 0: version 50: .* not ended"):
        check_game(bids_with(play=lambda *_: None))


def test_every_seat_count_is_checked():
    def scores(self, setup, state):
        return state.totals[:3]

    with pytest.raises(Nonconformity, match="bids, 4 seats"):
        check_game(bids_with(scores=scores), may_learn=may_learn, matches=1)


def test_another_edition_can_be_checked():
    too_few_cards = replace(standard_edition(BIDS), cards=3)
    with pytest.raises(Nonconformity, match="the game raised"):
        check_game(BIDS, may_learn=may_learn, edition=too_few_cards)


@pytest.fixture(scope="module")
def stored():
    return record_playthroughs(BIDS)


def test_playthroughs_pass_while_nothing_changes_however_git_or_an_editor_saved_them(stored):
    check_playthroughs(BIDS, stored)
    check_playthroughs(BIDS, stored.decode().replace("\n", "\r\n").encode("utf-8-sig"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (beginning_with(lambda: Opened(0)), "seed 200: version 2: the rules have drifted"),
        ({"legal_moves": lambda *given: [*Bids.legal_moves(*given), Bid(3)]}, "drifted"),
        ({"places": lambda self, setup, state, seats: dict.fromkeys(seats, 1)}, "drifted"),
        ({"rules_version": 2}, "at rules version 1"),
    ],
    ids=["an effect", "a move that nobody made", "the result", "the version"],
)
def test_playthroughs_catch_drift_in_the_rules(stored, changes, message):
    with pytest.raises(Nonconformity, match=message):
        check_playthroughs(bids_with(**changes), stored)


def test_playthroughs_catch_a_changed_edition(stored, tmp_path):
    file = tmp_path / "bids.json"
    file.write_text(Bids.standard_edition_file.read_text().replace("40", "41"))
    with pytest.raises(Nonconformity, match="edition has changed"):
        check_playthroughs(bids_with(standard_edition_file=file), stored)


@pytest.mark.parametrize("content", [b"", b"not JSON", b"{}"])
def test_a_file_without_playthroughs_fails(content):
    with pytest.raises(Nonconformity, match="playthroughs"):
        check_playthroughs(BIDS, content)
