import pytest

from domain.match import commands as cmd
from domain.match import effects as fx
from domain.match.outline import MatchStatus
from domain.values.errors import Code
from tests.domain.match.bids import Bid, Placed
from tests.domain.match.tables import (
    HOST,
    SECOND,
    THIRD,
    bid_until_the_end,
    effects,
    opened,
    places,
    refused,
    started,
    status,
)


def test_a_move_is_one_entry_that_says_who_made_it():
    local = started()
    body = local.play(1, "bid 2").entry.body
    assert (body.by, body.player, body.seat, body.move) == (cmd.Actor.PLAYER, SECOND, 1, Bid(2))
    assert local.match.version == 4
    assert [wait.seat for wait in local.match.outline.waits] == [0, 2]


def test_an_illegal_move_cites_its_rule_and_names_the_legal_ones_but_not_itself():
    with refused(Code.ILLEGAL_MOVE, "`bid 0`, `bid 1`") as refusal:
        started().play(0, "<b>cheat</b>")
    assert refusal.value.rule == "BI-2"
    assert "cheat" not in refusal.value.message


def test_a_move_out_of_turn_says_who_is_awaited():
    local = started()
    local.play(1, "bid 0")
    with refused(Code.NOT_YOUR_TURN, "now: 0, 2") as refusal:
        local.play(1, "bid 0")
    assert refusal.value.rule == "BI-2"
    assert local.match.legal_moves(1) == local.match.legal_moves(None) == ()


def test_moves_are_for_seated_players_during_play():
    with refused(Code.WRONG_STATUS, "not started"):
        opened().play(0, "bid 0")
    local = started()
    with refused(Code.FORBIDDEN, "no seat"):
        local.ask(cmd.Play("bid 0"), "stranger")
    bid_until_the_end(local, [0, 0, 0])
    with refused(Code.WRONG_STATUS, "finished"):
        local.play(0, "bid 0")


def test_other_seats_simultaneous_moves_do_not_make_a_move_stale():
    local = started()
    seen = local.match.version
    for player in (THIRD, HOST, SECOND):
        local.ask(cmd.Play("bid 1", seen_version=seen), player)
    assert local.match.state.totals == (1, 1, 1)


def test_a_second_move_from_the_same_view_is_stale_even_if_the_seat_is_still_awaited():
    local = started()
    seen = local.match.version
    local.ask(cmd.Play("flip", seen_version=seen), HOST)
    with refused(Code.STALE_VERSION):
        local.ask(cmd.Play("bid 1", seen_version=seen), HOST)


def test_a_move_meant_for_the_last_round_is_stale():
    local = started(2)
    seen = local.match.version
    local.play(0, "bid 0")
    with refused(Code.STALE_VERSION):
        local.ask(cmd.Play("bid 1", seen_version=seen), HOST)
    local.play(1, "bid 0")
    with refused(Code.STALE_VERSION):
        local.ask(cmd.Play("bid 1", seen_version=seen), HOST)


def test_a_move_is_stale_once_another_seat_has_changed_the_question():
    local = started()
    seen = local.match.version
    local.play(1, "speak", "Think again.")
    with refused(Code.STALE_VERSION):
        local.ask(cmd.Play("bid 1", seen_version=seen), HOST)


@pytest.mark.parametrize("seen", [-1, 0, 2, 4])
def test_a_version_from_before_the_start_or_from_the_future_is_stale(seen):
    with refused(Code.STALE_VERSION, "is at 3"):
        started().ask(cmd.Play("bid 1", seen_version=seen), HOST)


def test_words_go_only_with_a_move_that_takes_them():
    local = started()
    with refused(Code.BAD_INPUT, "needs some words"):
        local.play(0, "speak")
    with refused(Code.BAD_INPUT, "takes no words"):
        local.play(0, "flip", "heads")
    assert effects(local.play(0, "bid 0"), Placed)[0].note is None
    assert effects(local.play(1, "bid 0", "why not"), Placed)[0].note is not None


def test_the_log_holds_a_digest_and_never_the_words():
    step = started().play(0, "bid 0", "my own words")
    stored = bytes(step.entry.link.body).decode()
    assert step.entry.body.command.text.digest in stored
    assert "my own words" not in stored


def test_a_shared_first_place_is_followed_by_a_second():
    local = started(4)
    bid_until_the_end(local, [1, 2, 0, 2])
    assert status(local) is MatchStatus.FINISHED
    assert local.match.outline.standings == tuple(
        fx.Standing(*row) for row in [(1, 1, 10), (3, 1, 10), (0, 2, 5), (2, 3, 0)]
    )


def test_a_bot_moves_only_for_a_seat_that_it_holds():
    with refused(Code.FORBIDDEN, "a player's"):
        started().ask(cmd.BotPlay("bid 0", seat=1))


@pytest.mark.parametrize("kind", [cmd.BotPlay, cmd.ClockPlay])
@pytest.mark.parametrize("seat", [-1, 3])
def test_a_move_for_a_seat_that_does_not_exist_never_reaches_the_game(kind, seat):
    with refused(Code.BAD_INPUT, "no seat"):
        started().ask(kind("bid 0", seat=seat))


def test_after_resigning_the_seat_is_the_bots_for_good():
    local = started()
    local.ask(cmd.Resign(), SECOND)
    for command in (cmd.Play("bid 0"), cmd.Resign(), cmd.ReturnToSeat()):
        with refused(Code.FORBIDDEN, "resigned"):
            local.ask(command, SECOND)
    body = local.ask(cmd.BotPlay("bid 0", seat=1)).entry.body
    assert (body.by, body.player, body.seat) == (cmd.Actor.BOT, None, 1)


def test_those_who_resigned_share_the_place_after_all_who_stayed():
    local = started(4)
    local.ask(cmd.Resign(), HOST)
    local.ask(cmd.Resign(), THIRD)
    bid_until_the_end(local, [2, 0, 0, 1])
    assert places(local) == {3: 1, 1: 2, 0: 3, 2: 3}


def test_a_match_is_abandoned_when_its_last_person_resigns():
    local = opened()
    local.ask(cmd.AddBot(), HOST)
    local.fill().ask(cmd.Resign(), HOST)
    assert status(local) is MatchStatus.PLAYING
    local.ask(cmd.Resign(), THIRD)
    outline = local.match.outline
    assert (outline.status, outline.waits, outline.standings) == (MatchStatus.ABANDONED, (), ())


def test_nobody_resigns_before_the_start():
    with refused(Code.WRONG_STATUS):
        opened().ask(cmd.Resign(), HOST)


@pytest.mark.parametrize("table", [opened, started])
def test_the_system_abandons_a_match_once(table):
    local = table()
    abandon = cmd.Abandon(cmd.AbandonReason.IDLE)
    assert local.ask(abandon).entry.body.by is cmd.Actor.SYSTEM
    assert status(local) is MatchStatus.ABANDONED
    with refused(Code.WRONG_STATUS):
        local.ask(abandon)


def test_a_match_that_moved_on_since_it_was_found_idle_is_spared():
    local = started()
    idle_at = local.match.version
    local.play(0, "bid 0")
    with refused(Code.STALE_VERSION):
        local.ask(cmd.Abandon(cmd.AbandonReason.IDLE, idle_at))
