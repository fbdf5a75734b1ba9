import pytest

from domain.game.audience import SPECTATOR, WHOLE_TRUTH, Viewer
from domain.game.interface import Turn
from domain.games.friends_forever import GAME
from domain.games.friends_forever import effects as fx
from domain.games.friends_forever.edition import Symbol
from domain.games.friends_forever.pieces import colour_of
from domain.testing.local_match import LocalMatch, numbered_seed
from tests.domain.games.friends_forever.positions import (
    ARIEL,
    BELLE,
    BLUE,
    CARD,
    CINDERELLA,
    EDITION,
    FOE_1,
    FOE_2,
    FOE_3,
    FRIEND_1,
    FRIEND_2,
    FRIEND_3,
    GEM,
    GEM_AFTER_CARD,
    GREEN,
    NEXT_CARD,
    PURPLE,
    STANDARD,
    TIANA,
    YELLOW,
    Position,
    position,
    setup_for,
)
from tests.domain.games.scripted import ScriptedChance


def begun(*draws, named=None):
    setup = setup_for("tiana", "belle", "ariel")
    chance = ScriptedChance(draws)
    turn = Turn(GAME, setup, GAME.initial_state(setup), chance, named_first_seat=named)
    GAME.begin(turn)
    return Position(setup, turn.state, asked=chance.asked)


def test_ff_1_each_seat_plays_one_princess_from_start_with_an_empty_box():
    boxes = begun(0).table.boxes
    assert [(box.princess, box.space, box.gem_count) for box in boxes] == [
        (TIANA, 0, 0),
        (BELLE, 0, 0),
        (ARIEL, 0, 0),
    ]


@pytest.mark.parametrize(
    ("key", "colour"),
    [("cinderella", BLUE), ("belle", YELLOW), ("ariel", GREEN), ("tiana", PURPLE)],
)
def test_ff_1_each_princess_has_her_colour_in_any_seat(key, colour):
    assert colour_of(setup_for(key), 0) == colour


def test_ff_2_the_standard_edition_has_the_stated_pieces():
    assert len(STANDARD.track) == 40
    assert {space.symbol for space in STANDARD.track} == set(Symbol)
    assert STANDARD.spinner == (1, 2, 3, 4)
    assert STANDARD.gems_per_colour == 15
    assert sorted(card.steps for card in STANDARD.friend_cards) == [1, 1, 2, 2, 2, 3, 3]
    assert sorted(card.count for card in STANDARD.foe_cards) == [1, 1, 1, 2, 2, 2, 3]


def test_ff_2_the_spinner_has_a_sector_for_each_princess_played_or_not():
    after = position(belle=GEM - 1, ariel=0).play("spin", 1, TIANA, BLUE)
    assert after.asked[:2] == (([1, 2, 3, 4], False), ([CINDERELLA, BELLE, ARIEL, TIANA], False))


def test_ff_3_the_first_seat_is_drawn():
    match = begun(2)
    assert match.asked == [([0, 1, 2], False)]
    assert match.awaited == [ARIEL]


def test_ff_3_the_host_may_name_the_first_seat():
    assert begun(named=1).awaited == [BELLE]


def test_ff_3_play_follows_seat_order_and_a_round_begins_with_the_first_seat():
    match, turns = begun(2), []
    for steps in (1, 2, 3, 4):
        turns.append((*match.awaited, match.table.round))
        match = match.play("spin", steps)
    assert turns == [(ARIEL, 1), (TIANA, 1), (BELLE, 1), (ARIEL, 2)]


@pytest.mark.parametrize("steps", [1, 2, 3, 4])
def test_ff_4_a_princess_moves_ahead_by_her_spin(steps):
    assert position(belle=2, ariel=0).play("spin", steps).space_of(BELLE) == 2 + steps


def test_ff_4_a_turn_opens_with_the_players_own_spin():
    assert list(position(belle=2, ariel=0).play("spin", 1).moves) == ["spin"]


def test_ff_5_the_lander_draws_one_gem_and_then_each_occupant_in_seat_order():
    match = position(tiana=5, belle=3, ariel=5, cinderella=4, to_move=BELLE)
    after = match.play("spin", 2, BLUE, GREEN, PURPLE)
    boxes = [after.box_of(princess) for princess in (BELLE, TIANA, ARIEL, CINDERELLA)]
    assert boxes == [[BLUE], [GREEN], [PURPLE], []]


def test_ff_5_passing_and_standing_on_start_pay_nothing():
    after = position(belle=0, ariel=0, tiana=1).play("spin", 2)
    assert after.table.gems_in_castle == 60


def test_ff_5_company_pays_before_the_space_takes_effect():
    after = position(belle=CARD - 1, ariel=CARD).play("spin", 1, BLUE, GREEN, FOE_3)
    assert after.table.gems_owed == 1


def test_ff_5_a_friend_card_lands_in_company_too():
    after = position(belle=CARD - 1, ariel=CARD + 2).play("spin", 1, FRIEND_2, BLUE, GREEN)
    assert (after.box_of(BELLE), after.box_of(ARIEL)) == ([BLUE], [GREEN])


def test_ff_6_another_players_princess_comes_and_draws_before_the_lander():
    after = position(belle=GEM - 1, ariel=2).play("spin", 1, ARIEL, BLUE, PURPLE)
    assert after.space_of(ARIEL) == GEM
    assert (after.box_of(ARIEL), after.box_of(BELLE)) == ([BLUE], [PURPLE])


def test_ff_6_a_princess_that_nobody_plays_gives_the_lander_one_gem():
    after = position(belle=GEM - 1, ariel=2).play("spin", 1, TIANA, BLUE)
    assert after.box_of(BELLE) == [BLUE]


def test_ff_6_her_own_princess_gives_the_lander_two_gems():
    after = position(belle=GEM - 1, ariel=2).play("spin", 1, BELLE, BLUE, GREEN)
    assert after.box_of(BELLE) == [BLUE, GREEN]


def test_ff_7_a_summoned_princess_can_move_backward():
    after = position(belle=GEM - 1, ariel=20).play("spin", 1, ARIEL, BLUE, BLUE)
    assert fx.PrincessSummoned(1, 20, GEM, rule="FF-7") in after.effects
    assert after.space_of(ARIEL) == GEM


def test_ff_7_her_arrival_pays_no_bystander_and_spins_nothing():
    match = position(belle=GEM - 1, ariel=2, tiana=GEM)
    after = match.play("spin", 1, BLUE, BLUE, ARIEL, GREEN, GREEN)
    assert (after.box_of(TIANA), after.box_of(ARIEL)) == ([BLUE], [GREEN])


def test_ff_7_one_who_stood_there_already_is_paid_twice():
    after = position(belle=GEM - 1, ariel=GEM).play("spin", 1, BLUE, YELLOW, ARIEL, GREEN, PURPLE)
    assert (after.box_of(BELLE), after.box_of(ARIEL)) == ([BLUE, PURPLE], [YELLOW, GREEN])


def test_ff_8_the_space_that_a_friend_leads_to_takes_effect():
    after = position(belle=CARD - 1, ariel=0).play("spin", 1, FRIEND_3, TIANA, BLUE)
    assert (after.space_of(BELLE), after.box_of(BELLE)) == (GEM_AFTER_CARD, [BLUE])


def test_ff_8_a_chain_runs_to_its_end_in_one_move():
    after = position(belle=CARD - 1, ariel=0).play("spin", 1, FRIEND_1, FRIEND_3)
    assert (after.space_of(BELLE), after.awaited) == (NEXT_CARD + 3, [ARIEL])


@pytest.mark.parametrize("card", [FRIEND_2, FOE_2])
def test_ff_10_a_drawn_card_leaves_the_deck(card):
    after = position(belle=CARD - 1, ariel=0).play("spin", 1, card)
    assert set(after.state.deck) == set(EDITION.full_deck) - {card}


def test_ff_10_the_discards_are_shuffled_only_when_a_card_is_needed():
    emptied = position(belle=CARD - 1, ariel=CARD, deck=[FOE_1], castle=[]).play("spin", 1, FOE_1)
    assert emptied.table.cards_in_deck == 0
    renewed = emptied.play("spin", 1, FOE_1)
    assert "FF-10" in renewed.rules_cited
    assert renewed.table.cards_in_deck == 5


def test_ff_16_every_viewer_sees_the_same_open_boxes():
    match = position(belle=3, ariel=4, boxes={BELLE: [BLUE, GREEN, GREEN]})
    viewers = (SPECTATOR, Viewer(0), Viewer(1), WHOLE_TRUTH)
    (table,) = {GAME.table(match.setup, match.state, viewer) for viewer in viewers}
    box = table.boxes[0]
    assert (box.blue, box.yellow, box.green, box.purple) == (1, 0, 2, 0)


def test_ff_16_nothing_is_shuffled_ahead_so_no_state_holds_the_next_gem_or_card():
    matches = (LocalMatch(GAME, 4, numbered_seed(n), first_seat=0).fill() for n in range(5))
    assert len({local.match.state for local in matches}) == 1


def test_ff_16_each_gem_left_in_the_castle_is_as_likely_as_another():
    after = position(belle=GEM - 1, ariel=0, castle=[BLUE, GREEN, GREEN]).play(
        "spin", 1, TIANA, BLUE
    )
    assert after.asked[-1] == ([BLUE, GREEN, GREEN], False)
