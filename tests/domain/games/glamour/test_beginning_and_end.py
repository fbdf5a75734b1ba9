import msgspec
import pytest

from domain.game.audience import SPECTATOR, WHOLE_TRUTH, Viewer
from domain.games.glamour import GAME
from domain.games.glamour import effects as fx
from domain.games.glamour.items import ItemType
from domain.testing.local_match import LocalMatch, numbered_seed
from tests.domain.games.glamour.positions import STANDARD, position

FABULOUS = "red red red red"


def opening(seats, seed=0, **options):
    match = LocalMatch(GAME, seats, numbered_seed(seed), **options).fill().match
    return match, GAME.table(match.setup, match.state, SPECTATOR)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_gl_1_everyone_starts_at_the_ball_in_one_card_of_each_type(seats):
    _, table = opening(seats)
    for her in table.wardrobes:
        assert (her.space, her.points, her.hand) == (STANDARD.board.ball, 0, ())
        assert [item.item_type for item in her.outfit] == list(ItemType)
    assert [(pile.trend.item_type, pile.count) for pile in table.piles] == [
        (item_type, 16 - seats) for item_type in ItemType
    ]


def test_gl_1_the_seats_play_the_four_princesses():
    match, _ = opening(4)
    names = [match.setup.name(seat) for seat in range(4)]
    assert names == ["Cinderella", "Rapunzel", "Sleeping Beauty", "Snow White"]


def test_gl_3_the_first_seat_is_drawn():
    assert {opening(3, seed)[1].seat for seed in range(20)} == {0, 1, 2}


def test_gl_3_the_host_may_name_the_first_seat():
    assert {opening(3, seed, first_seat=2)[1].seat for seed in range(5)} == {2}


def test_gl_3_a_round_runs_from_the_first_seat_in_seat_order():
    match, turns = position(others=[5, 10], first_seat=2, seat=2), []
    for _ in range(4):
        turns.append((match.table.round, match.table.seat))
        match = match.roll(1)
    assert turns == [(1, 2), (1, 0), (1, 1), (2, 2)]


def test_gl_13_twelve_points_end_the_game_once_the_round_is_played_out():
    last_round = position(at=39, wearing=FABULOUS, points=8).roll(1)
    assert (last_round.awaited, last_round.table.last_round_cause) == ((1,), "POINTS")
    over = last_round.roll(1)
    assert over.awaited == ()
    assert over.effects[-1] == fx.GameEnded("POINTS", rule="GL-13")


def test_gl_13_eleven_points_end_nothing():
    assert position(at=39, wearing=FABULOUS, points=7).roll(1).roll(1).awaited == (0,)


def test_gl_13_the_last_seat_of_a_round_ends_the_game_with_her_own_turn():
    assert position(at=39, wearing=FABULOUS, points=8, first_seat=1).roll(1).awaited == ()


def test_gl_13_an_empty_pile_ends_the_game_once_the_round_is_played_out():
    over = position(at=19, last_cards=["make-up"]).roll(1).roll(1)
    assert (over.awaited, over.table.last_round_cause) == ((), "EMPTY_PILE")


def test_gl_13_round_100_is_played_out_and_is_the_last():
    round_100 = position(round=99).roll(1).roll(1)
    assert (round_100.table.round, round_100.table.last_round_cause) == (100, "ROUND_LIMIT")
    assert round_100.roll(1).roll(1).awaited == ()


def test_gl_13_only_the_first_cause_is_called():
    match = position(at=19, roads={20: (0,)}, last_cards=["make-up"], wearing=FABULOUS, points=8)
    assert match.roll(2).all(fx.LastRoundCalled) == [fx.LastRoundCalled("EMPTY_PILE", rule="GL-13")]


def test_gl_14_most_points_wins_and_ties_share_a_place():
    match = position(others=[5, 10], points=12)
    assert GAME.places(match.setup, match.state, [0, 1, 2]) == {0: 1, 1: 2, 2: 2}


def test_gl_15_everyone_sees_one_table_with_open_hands():
    match = position(hand=["blue dress"])
    tables = {GAME.table(match.setup, match.state, v) for v in (Viewer(1), SPECTATOR, WHOLE_TRUTH)}
    assert tables == {match.table}
    assert len(match.cinderella.hand) == 1


def test_gl_15_the_table_names_no_card_under_a_top():
    match = position()
    shown = msgspec.json.encode(match.table).decode()
    beneath = [STANDARD.items[number] for pile in match.state.piles for number in pile.beneath]
    assert len(beneath) == 52
    assert not [item for item in beneath if item.name in shown]


def test_gl_15_any_card_left_in_a_pile_may_come_up_next():
    match = position(at=19)
    for number in match.state.piles[0].beneath:
        assert match.roll(1, number).table.piles[0].trend.number == number
