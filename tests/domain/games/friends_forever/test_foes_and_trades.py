import pytest

from domain.games.friends_forever import GAME
from domain.games.friends_forever import effects as fx
from domain.testing.local_match import LocalMatch, numbered_seed
from tests.domain.games.friends_forever.positions import (
    ARIEL,
    BELLE,
    BLUE,
    FOE_1,
    FOE_2,
    FOE_3,
    GREEN,
    PURPLE,
    TIANA,
    YELLOW,
    facing_a_foe,
    trading,
)


def test_ff_9_the_giver_picks_each_gem_and_any_receiver_but_herself():
    match = facing_a_foe(FOE_1, {BELLE: [BLUE, BLUE, GREEN]}, ariel=0, tiana=0)
    assert list(match.moves) == [
        "give blue 1",
        "give blue 2",
        "give green 1",
        "give green 2",
        "advice",
    ]


def test_ff_9_gems_go_one_a_move_and_may_be_split():
    match = facing_a_foe(FOE_2, {BELLE: [BLUE, GREEN, PURPLE]}, ariel=0, tiana=0)
    halfway = match.play("give green 2")
    assert (halfway.awaited, halfway.table.gems_owed) == ([BELLE], 1)
    after = halfway.play("give blue 1")
    assert [after.box_of(p) for p in (BELLE, ARIEL, TIANA)] == [[PURPLE], [BLUE], [GREEN]]
    assert after.awaited == [ARIEL]


def test_ff_9_with_too_few_gems_she_gives_all_and_still_by_her_own_move():
    match = facing_a_foe(FOE_3, {BELLE: [BLUE]}, ariel=0)
    assert match.awaited == [BELLE]
    assert match.play("give blue 1").awaited == [ARIEL]


def test_ff_9_an_empty_box_loses_nothing():
    assert facing_a_foe(FOE_3, {}, ariel=0).awaited == [ARIEL]


def test_ff_9_the_spinner_advises_once_for_each_gem():
    advised = facing_a_foe(FOE_2, {BELLE: [BLUE, BLUE]}, ariel=0).play("advice", BELLE)
    assert advised.table.gem_advice == BELLE
    assert "advice" not in advised.moves
    assert "advice" in advised.play("give blue 1").moves


def test_ff_9_advice_binds_nobody():
    match = facing_a_foe(FOE_1, {BELLE: [BLUE]}, ariel=0, tiana=0)
    assert match.play("advice", TIANA).play("give blue 1").state == match.play("give blue 1").state


def test_ff_9_advice_changes_no_later_draw():
    def played(heed):
        local, asked = LocalMatch(GAME, 3, numbered_seed(1)).fill(), 0
        while local.match.outline.waits:
            seat = local.match.outline.waits[0].seat
            moves = [move.notation for move in local.match.legal_moves(seat)]
            if heed and "advice" in moves:
                local.play(seat, "advice")
                asked += 1
            local.play(seat, moves[0])
        return local.match.state, asked

    (with_advice, asked), (without, _) = played(True), played(False)
    assert asked
    assert with_advice == without


def test_ff_11_the_lander_must_pick_a_partner_who_has_a_gem():
    match = trading({BELLE: [BLUE], ARIEL: [BLUE], TIANA: [BLUE]}, ariel=0, cinderella=0, tiana=0)
    assert list(match.moves) == ["trade 1", "trade 3"]


@pytest.mark.parametrize("holder", [BELLE, ARIEL])
def test_ff_11_there_is_no_trade_without_a_gem_on_each_side(holder):
    after = trading({holder: [BLUE]}, ariel=0)
    assert fx.TradeSkipped(0, rule="FF-11") in after.effects
    assert (after.box_of(holder), list(after.moves)) == ([BLUE], ["spin"])


def test_ff_11_each_side_gives_the_others_colour_without_being_asked():
    after = trading({BELLE: [BLUE, GREEN], ARIEL: [YELLOW, PURPLE]}, ariel=0)
    assert (after.box_of(BELLE), after.box_of(ARIEL)) == ([BLUE, YELLOW], [GREEN, PURPLE])


def test_ff_11_without_the_others_colour_the_lander_chooses_first_and_then_her_partner():
    match = trading({BELLE: [BLUE, YELLOW], TIANA: [GREEN, PURPLE]}, ariel=0, tiana=0)
    assert (match.awaited, list(match.moves)) == ([BELLE], ["offer blue", "offer yellow"])
    offered = match.play("offer blue")
    assert (offered.awaited, list(offered.moves)) == ([TIANA], ["offer green", "offer purple"])
    after = offered.play("offer green")
    assert (after.box_of(BELLE), after.box_of(TIANA)) == ([YELLOW, GREEN], [BLUE, PURPLE])
    assert after.awaited == [ARIEL]


def test_ff_11_the_gem_just_received_cannot_be_passed_back():
    after = trading({BELLE: [YELLOW], ARIEL: [BLUE]}, ariel=0)
    assert (after.box_of(BELLE), after.box_of(ARIEL)) == ([BLUE], [YELLOW])


def test_ff_11_the_offered_gem_stays_put_until_the_partner_has_chosen():
    match = trading({BELLE: [GREEN], ARIEL: [BLUE, PURPLE]}, ariel=0)
    assert (match.table.trade_partner, match.table.gem_offered) == (1, GREEN)
    assert match.box_of(BELLE) == [GREEN]
