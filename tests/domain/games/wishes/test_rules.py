from collections import Counter
from random import Random

import pytest

from domain.game.audience import EVERYONE
from domain.games.wishes import GAME
from domain.games.wishes import effects as fx
from domain.games.wishes.cards import Gift, Placing
from domain.games.wishes.edition import Category
from domain.games.wishes.rules import points_for
from domain.match.commands import Play
from domain.testing.local_match import LocalMatch, numbered_seed
from domain.values.errors import Code, Refusal
from domain.values.personal_text import PersonalText
from tests.domain.games.wishes.sitting import EDITION, IN_ORDER, Sitting, numbers


def test_wi_1_the_deck_has_75_different_wishes_in_each_category():
    assert Counter(wish.category for wish in EDITION.wishes) == dict.fromkeys(Category, 75)
    assert list(GAME.edition_faults(EDITION)) == []


def test_wi_1_no_wish_is_a_numbered_filler_or_follows_a_template():
    openings = Counter(" ".join(wish.text.split()[:3]) for wish in EDITION.wishes)
    assert max(openings.values()) <= 3
    assert not any(character.isdigit() for wish in EDITION.wishes for character in wish.text)


def test_wi_2_the_three_blanks_go_to_whoever_comes_first():
    match = Sitting(draws=[302, 301, 303])
    match.play(2, "write", "a").play(2, "write", "b").play(0, "write", "c")
    assert numbers(match.secrets(2).written) == [302, 301]
    assert match.notations(1) == ["ready"]
    assert match.objection(1, "write").reason == "All three blank cards are taken."


def test_wi_2_nothing_is_dealt_until_every_seat_is_ready():
    match = Sitting().play(3, "ready").play(0, "ready").play(1, "ready")
    assert (match.awaited, match.chance.asked) == ([2], [])
    assert match.objection(0, "write").rule == "WI-2"
    assert match.play(2, "ready").table().stage == "GIVING"


def test_wi_2_only_written_blanks_join_the_deck():
    match = Sitting(draws=[302, *IN_ORDER]).play(0, "write", "a").until("GIVING")
    deck, _ = match.chance.asked[1]
    assert deck == [*range(1, 301), 302]
    assert match.table().wishes_in_deck == 301 - 16


def test_wi_2_a_written_wish_needs_words():
    match = LocalMatch(GAME, 3, numbered_seed(1)).fill()
    with pytest.raises(Refusal) as refusal:
        match.play(0, "write")
    assert refusal.value.code is Code.BAD_INPUT


@pytest.mark.parametrize(("seats", "hand", "each", "ways"), [(4, 4, 1, 24), (3, 5, 2, 30)])
def test_wi_3_every_other_seat_gets_the_same_number_of_wishes(seats, hand, each, ways):
    match = Sitting(seats).until("GIVING")
    assert numbers(match.secrets(0).hand) == list(range(1, hand + 1))
    assert len(set(match.notations(0))) == len(match.moves(0)) == ways
    for move in match.moves(0):
        assert Counter(gift.to_seat for gift in move.gifts) == dict.fromkeys(range(1, seats), each)
        assert len({gift.wish_number for gift in move.gifts}) == hand - 1


def test_wi_3_the_card_left_over_is_discarded():
    match = Sitting(3).until("GIVING").play(0, "give 2 5 to 1, 1 4 to 2")
    gifts = (Gift(2, 1), Gift(5, 1), Gift(1, 2), Gift(4, 2))
    assert match.log[-1][2][0] == fx.GiftsChosen(0, gifts, wish_discarded=3, rule="WI-3")


def test_wi_3_a_card_that_is_not_in_hand_cannot_be_given():
    assert Sitting().until("GIVING").objection(0, "give 5 to 1, 2 to 2, 3 to 3").rule == "WI-3"


def test_wi_4_nobody_sees_her_wishes_until_all_have_given():
    match = Sitting().until("GIVING")
    for seat in (3, 1, 2):
        match.play(seat, match.notations(seat)[0])
    assert match.secrets(0).received == ()
    match.finish_stage()
    assert numbers(match.secrets(0).received) == [5, 9, 13]


def test_wi_4_giving_is_final():
    match = Sitting().until("GIVING").play(0, "give 1 to 1, 2 to 2, 3 to 3")
    assert match.objection(0, "give 2 to 1, 1 to 2, 3 to 3").rule == "WI-4"


def test_wi_4_seats_that_give_from_the_same_version_are_all_accepted():
    local = LocalMatch(GAME, 4, numbered_seed(1)).fill()
    for seat in range(4):
        local.play(seat, "ready")
    seen = local.match
    for seat in range(4):
        notation = seen.legal_moves(seat)[0].notation
        local.ask(Play(notation, seen_version=seen.version), f"player-{seat}")
    assert local.match.state.stage == "RANKING"


@pytest.mark.parametrize(
    ("seats", "slots", "ways"), [(4, {(4, 3, 1), (4, 2, 1)}, 12), (3, {(4, 3, 2, 1)}, 24)]
)
def test_wi_5_the_best_wish_gets_four_stars_and_the_worst_one(seats, slots, ways):
    match = Sitting(seats).until("RANKING")
    assert len(set(match.notations(0))) == len(match.moves(0)) == ways
    assert {tuple(each.stars for each in move.ranking) for move in match.moves(0)} == slots


def test_wi_5_ranking_is_final():
    match = Sitting().until("RANKING").play(0, "rank 9:4 13:2 5:1")
    assert match.secrets(0).ranking == (Placing(9, 4), Placing(13, 2), Placing(5, 1))
    assert match.objection(0, "rank 5:4 9:3 13:1").rule == "WI-5"


def test_wi_6_sharing_waits_until_all_have_ranked_and_then_goes_in_any_order():
    match = Sitting().until("RANKING")
    assert match.objection(0, "share").rule == "WI-6"
    assert match.finish_stage().play(2, "share").awaited == [0, 1, 3]


def test_wi_6_sharing_shows_everyone_the_ranking_the_givers_and_the_remark():
    match = Sitting().until("RANKING").play(0, "rank 9:4 13:2 5:1").finish_stage()
    (shared,) = match.play(0, "share", "because").table().rankings_shared
    assert [(w.wish.number, w.stars, w.giver) for w in shared.wishes] == [
        (9, 4, 2),
        (13, 2, 3),
        (5, 1, 1),
    ]
    assert (shared.round, shared.seat, shared.remark) == (1, 0, PersonalText("because"))
    assert match.log[-1][1].audience(0) == EVERYONE


def test_wi_7_stars_go_to_the_givers_when_they_are_shared():
    match = Sitting(3).until("RANKING").play(0, "rank 6:4 11:3 7:2 12:1").finish_stage()
    assert [diary.stars for diary in match.table().diaries] == [0, 0, 0]
    assert [diary.stars for diary in match.play(0, "share").table().diaries] == [0, 6, 4]


def test_wi_7_a_score_slot_holds_several_cards():
    match = Sitting().until("SHARING").play(1, "share").play(2, "share").play(3, "share")
    assert match.table().diaries[0].stars == 4 + 4 + 4


@pytest.mark.parametrize(
    ("totals", "points"),
    [
        ([9, 9, 7, 5], [3, 3, 2, 1]),
        ([9, 7, 7, 5], [3, 2, 2, 1]),
        ([8, 8, 8, 8], [3, 3, 3, 3]),
        ([3, 12, 7, 9], [1, 3, 1, 2]),
        ([8, 14, 8], [2, 3, 2]),
    ],
)
def test_wi_8_points_go_by_distinct_star_totals(totals, points):
    assert [points_for(stars, totals) for stars in totals] == points


def test_wi_8_a_round_is_scored_when_the_last_seat_has_shared():
    match = Sitting().until("SHARING").finish_stage()
    results = [(d.results[0].stars, d.results[0].points, d.stars) for d in match.table().diaries]
    assert results == [(12, 3, 0), (10, 2, 0), (7, 1, 0), (3, 1, 0)]


def test_wi_9_the_highest_score_after_three_rounds_wins():
    match = Sitting().until("OVER")
    assert (match.awaited, match.table().round) == ([], 3)
    assert GAME.scores(match.setup, match.state) == [9, 6, 3, 3]
    assert match.table().summary.startswith("After 3 rounds, Clover has 9 points, Firefly has 6")


def test_wi_9_no_card_is_used_twice():
    match = Sitting().until("OVER")
    assert [deck for deck, _ in match.chance.asked] == [list(range(n, 301)) for n in IN_ORDER]


def test_wi_10_ties_share_a_place():
    match = Sitting().until("OVER")
    assert GAME.places(match.setup, match.state, range(4)) == {0: 1, 1: 2, 2: 3, 3: 3}


@pytest.mark.parametrize("seats", [3, 4])
def test_every_effect_cites_a_rule_and_reads_as_a_sentence(seats):
    local = LocalMatch(GAME, seats, numbered_seed(2)).fill()
    local.play(0, "write", "a pet cloud")
    effects = [e for step in local.play_out(Random(2)).steps for e in step.entry.body.effects]
    own = [effect for effect in effects if isinstance(effect, fx.EFFECTS)]
    assert {type(effect) for effect in own} == set(fx.EFFECTS)
    for effect in own:
        assert effect.rule in GAME.rule_ids
        assert effect.describe(local.match.setup).endswith(".")
