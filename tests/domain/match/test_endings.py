"""Resigning, forfeiting and referees' rulings, on every game."""

from datetime import timedelta

import pytest

from domain.match import commands as cmd
from domain.match import effects as fx
from domain.match.commands import AbandonReason, ForfeitReason
from domain.match.endings import idle_seats
from domain.match.outline import MatchStatus
from domain.testing.local_match import player_in
from domain.values.errors import Code
from tests.domain.match import sittings
from tests.domain.match.sittings import (
    IDLE_SECONDS,
    REASON,
    REFEREE,
    ask_today,
    id_of,
    keep_waiting,
    leave_two_sides,
    play_on,
    resign,
    sitting,
    winners,
)
from tests.domain.match.tables import (
    HOST,
    SECOND,
    effects,
    opened,
    places,
    refused,
    started,
    status,
)
from tests.examples.tandem import TANDEM

every_game = pytest.mark.parametrize("game", sittings.EVERY_GAME, ids=id_of)
without_teams = pytest.mark.parametrize("game", sittings.BUILT_IN, ids=id_of)

WAYS_OUT = {
    "resigns": lambda local, seat: resign(local, seat),
    "is erased": lambda local, seat: local.ask(cmd.Forfeit(seat, ForfeitReason.ERASED)),
    "is banned": lambda local, seat: local.ask(cmd.Forfeit(seat, ForfeitReason.BANNED)),
    "is ruled out": lambda local, seat: local.ask(cmd.RefereeForfeit(REASON, seat=seat), REFEREE),
}
every_way_out = pytest.mark.parametrize("give_up", WAYS_OUT.values(), ids=WAYS_OUT)


@every_game
@every_way_out
def test_the_last_side_wins_at_once_and_the_game_is_not_asked_for_places(
    game, give_up, monkeypatch
):
    monkeypatch.setattr(type(game), "places", None)
    local = leave_two_sides(sitting(game))
    loser, winner = local.match.outline.sides_left
    give_up(local, loser[0])
    assert winners(local) == list(winner)
    assert set(places(local).values()) == {1, 2}


@without_teams
@every_way_out
def test_with_two_sides_left_a_bot_plays_her_seat_on_and_she_places_last(game, give_up):
    local = sitting(game, 3)
    give_up(local, 1)
    with refused(Code.FORBIDDEN, "a bot plays your seat"):
        resign(local, 1)
    final = places(play_on(local))
    assert final[1] > max(final[0], final[2])


@without_teams
def test_a_resignation_that_decides_nothing_is_logged_as_it_was_asked(game):
    among_people, against_bots = sitting(game, 3), sitting(game, 3, bots=2)
    assert {
        type(resign(local, 0).entry.body.command) for local in (among_people, against_bots)
    } == {cmd.Resign}
    assert status(against_bots) is MatchStatus.ABANDONED


@without_teams
def test_whoever_resigned_has_lost_even_if_the_other_person_leaves_the_bots_alone(game):
    local = sitting(game, 4, bots=2)
    resign(local, 0)
    resign(local, 1)
    assert places(local) == {2: 1, 3: 1, 0: 2, 1: 2}


def test_a_player_whose_rival_resigned_under_the_old_rules_wins_even_if_she_leaves():
    local = started(2)
    local.ask(cmd.Resign(), HOST)
    resign(local, 1)
    assert places(local) == {1: 1, 0: 2}


def test_a_team_loses_when_one_partner_gives_up():
    local = sitting(TANDEM)
    resign(local, 2)
    assert places(local) == {1: 1, 3: 1, 0: 2, 2: 2}


@every_game
def test_whoever_keeps_the_others_waiting_without_a_clock_forfeits(game):
    local = sitting(game)
    seat = keep_waiting(local)
    step = local.ask(cmd.ForfeitIdle(IDLE_SECONDS))
    assert effects(step, fx.PlayerForfeited) == [fx.PlayerForfeited(seat, ForfeitReason.IDLE)]
    assert seat not in winners(play_on(local))
    assert status(local) is MatchStatus.FINISHED


def test_nobody_forfeits_for_idling_if_all_do_or_only_bots_wait_or_a_clock_runs():
    against_bots = sitting(sittings.BUILT_IN[0], 2, bots=1, first_seat=0)
    timed = started(2, clock_seconds=60)
    timed.play(0, "bid 0")
    for local in (started(2), against_bots, timed):
        assert idle_seats(local.match.outline) == []
        local.now += timedelta(seconds=IDLE_SECONDS)
        with refused(Code.FORBIDDEN, "No player keeps"):
            local.ask(cmd.ForfeitIdle(IDLE_SECONDS))


def test_whoever_resigned_has_lost_even_if_all_the_others_then_idle():
    local = started(3)
    resign(local, 0)
    local.ask(cmd.BotPlay("bid 0", seat=0))
    local.now += timedelta(seconds=IDLE_SECONDS)
    local.ask(cmd.ForfeitIdle(IDLE_SECONDS))
    assert places(local) == {1: 1, 2: 1, 0: 2}


def test_only_a_person_who_is_still_playing_can_forfeit():
    local = sitting(sittings.BUILT_IN[0], 4, bots=1)
    resign(local, 0)
    for seat, code in ((0, Code.WRONG_STATUS), (3, Code.WRONG_STATUS), (4, Code.BAD_INPUT)):
        with refused(code, "eat"):
            local.ask(cmd.RefereeForfeit(REASON, seat=seat), REFEREE)
    with refused(Code.WRONG_STATUS, "not started"):
        opened().ask(cmd.RefereeForfeit(REASON, seat=0), REFEREE)


@pytest.mark.parametrize("begin", [opened, started])
def test_a_referee_without_a_seat_abandons_a_match_once(begin):
    local = begin()
    with refused(Code.FORBIDDEN, "You have a seat"):
        local.ask(cmd.RefereeAbandon(REASON), HOST)
    step = local.ask(cmd.RefereeAbandon(REASON), REFEREE)
    assert step.entry.body.effects == (fx.MatchAbandoned(AbandonReason.REFEREE),)
    with refused(Code.WRONG_STATUS, "over already"):
        local.ask(cmd.RefereeAbandon(REASON), REFEREE)


@pytest.mark.parametrize(
    ("command", "player"), [(cmd.RemovePlayer(1), HOST), (cmd.LeaveMatch(), SECOND)]
)
def test_going_first_does_not_pass_to_the_next_player_in_the_seat(command, player):
    for named, afterwards in ((1, None), (0, 0)):
        local = opened(first_seat=named)
        local.ask(cmd.JoinMatch(), SECOND)
        ask_today(local, command, player)
        assert local.match.outline.first_seat == afterwards


def test_the_last_person_to_leave_clears_no_first_seat_though_she_was_to_go_first():
    local = opened(first_seat=0)
    assert ask_today(local, cmd.LeaveMatch(), HOST).entry.body.command == cmd.LeaveMatch()
    assert status(local) is MatchStatus.ABANDONED


def test_the_host_can_go_back_to_a_drawn_start():
    local = opened(first_seat=1)
    local.ask(cmd.JoinMatch(), player_in(1))
    with refused(Code.FORBIDDEN, "host"):
        local.ask(cmd.ClearFirstSeat(), SECOND)
    local.ask(cmd.ClearFirstSeat(), HOST)
    assert local.match.outline.first_seat is None
    with refused(Code.BAD_INPUT, "drawn already"):
        local.ask(cmd.ClearFirstSeat(), HOST)
