import pytest

from domain.games.friends_forever import GAME
from domain.testing.local_match import LocalMatch, numbered_seed
from domain.values.errors import Code, Refusal
from tests.domain.games.friends_forever.positions import (
    ARIEL,
    BELLE,
    BLUE,
    FINISH,
    FOE_2,
    GREEN,
    PURPLE,
    TIANA,
    facing_a_foe,
    position,
    trading,
)

SPINNING = position(belle=0, ariel=0)
GIVING = facing_a_foe(FOE_2, {BELLE: [BLUE, BLUE]}, ariel=0)
CHOOSING = trading({BELLE: [BLUE], ARIEL: [BLUE], TIANA: [BLUE]}, ariel=0, tiana=0)
ANSWERING = trading({BELLE: [GREEN], ARIEL: [BLUE, PURPLE]}, ariel=0, tiana=0)
OVER = position(belle=FINISH - 1, ariel=0, castle=[]).play("spin", 1)


@pytest.mark.parametrize(
    ("match", "princess", "notation", "rule", "reason"),
    [
        (SPINNING, ARIEL, "spin", "FF-3", "It is Belle's turn."),
        (SPINNING, BELLE, "give blue 1", "FF-4", "begins with a spin"),
        (GIVING, BELLE, "give blue 0", "FF-9", "to yourself"),
        (GIVING, BELLE, "give green 1", "FF-9", "no green gem"),
        (GIVING, BELLE, "give blue 7", "FF-9", "give 2 gems to other seats"),
        (GIVING.play("advice", TIANA), BELLE, "advice", "FF-9", "once for each gem"),
        (CHOOSING, BELLE, "spin", "FF-11", "must trade"),
        (ANSWERING, ARIEL, "offer green", "FF-11", "offer Belle one of the gems in your box"),
        (ANSWERING, BELLE, "offer green", "FF-11", "Ariel is choosing"),
        (ANSWERING, TIANA, "spin", "FF-3", "It is Belle's turn."),
        (OVER, ARIEL, "spin", "FF-12", "over"),
    ],
)
def test_an_objection_cites_its_rule_and_names_the_cause(match, princess, notation, rule, reason):
    objection = match.objection(princess, notation)
    assert objection.rule == rule
    assert reason in objection.reason


def test_a_refused_move_carries_the_objection_and_stores_nothing():
    local = LocalMatch(GAME, 2, numbered_seed(0), first_seat=0).fill()
    version = local.match.version
    with pytest.raises(Refusal, match="`spin`") as refused:
        local.play(0, "trade 1")
    assert (refused.value.code, refused.value.rule) == (Code.ILLEGAL_MOVE, "FF-4")
    assert local.match.version == version
