from datetime import timedelta

import pytest

from domain.match import commands as cmd
from domain.match import effects as fx
from domain.values.errors import Code
from tests.domain.match.tables import HOST, SECOND, effects, opened, refused, started

MINUTE = timedelta(seconds=60)


def timed():
    return started(2, clock_seconds=60)


def deadline(local, seat):
    return local.match.outline.wait_of(seat).deadline


def time_out(local, seat):
    local.now = max(local.now, deadline(local, seat))
    return local.ask(cmd.ClockPlay("bid 0", seat=seat))


def miss_rounds(local, count):
    """Seat 0 misses her deadline, and seat 1 plays."""
    for _ in range(count):
        local.play(1, "bid 1")
        time_out(local, 0)
    return local


def test_without_a_clock_nobody_times_out():
    local = started(2)
    assert deadline(local, 0) is None
    with refused(Code.FORBIDDEN, "No clock"):
        local.ask(cmd.ClockPlay("bid 0", seat=0))
    with refused(Code.WRONG_STATUS, "No clock"):
        local.ask(cmd.ExtendClocks(1000))


def test_a_person_has_a_deadline_and_a_bot_has_none():
    local = opened(2, clock_seconds=60)
    start = local.ask(cmd.AddBot(), HOST).entry.body.at
    assert (deadline(local, 0), deadline(local, 1)) == (start + MINUTE, None)


def test_another_seats_move_leaves_a_deadline_alone_and_a_new_decision_renews_it():
    local = timed()
    first = deadline(local, 0)
    local.play(1, "flip")
    assert deadline(local, 0) == first
    asked_anew = local.play(1, "speak", "Well?").entry.body.at
    assert deadline(local, 0) == asked_anew + MINUTE


def test_a_timeout_before_the_deadline_is_refused():
    local = timed()
    local.now = deadline(local, 0) - timedelta(microseconds=1)
    with refused(Code.FORBIDDEN, "before seat 0's deadline"):
        local.ask(cmd.ClockPlay("bid 0", seat=0))


def test_at_the_deadline_a_bot_makes_one_move_and_the_entry_says_so():
    local = timed()
    step = time_out(local, 0)
    assert (step.entry.body.by, step.entry.body.seat) == (cmd.Actor.CLOCK, 0)
    assert effects(step, fx.ClockRanOut) == [fx.ClockRanOut(0)]
    assert not local.match.outline.seats[0].played_by_bot


def test_a_move_that_races_its_deadline_counts_once():
    local = timed()
    local.play(1, "bid 0")
    seen, local.now = local.match.version, deadline(local, 0)
    local.play(0, "bid 2")
    with refused(Code.STALE_VERSION):
        local.ask(cmd.ClockPlay("bid 0", seen_version=seen, seat=0))
    with refused(Code.FORBIDDEN, "before"):
        local.ask(cmd.ClockPlay("bid 0", seat=0))


def test_after_three_missed_deadlines_a_bot_keeps_the_seat_with_no_clock():
    local = miss_rounds(timed(), 2)
    assert not local.match.outline.seats[0].away
    miss_rounds(local, 1)
    assert effects(local.steps[-1], fx.PlayerWentAway) == [fx.PlayerWentAway(0)]
    assert deadline(local, 0) is None
    assert local.ask(cmd.BotPlay("bid 0", seat=0)).entry.body.by is cmd.Actor.BOT


def test_the_three_must_be_in_a_row():
    local = miss_rounds(timed(), 2)
    local.play(0, "flip")
    assert not miss_rounds(local, 2).match.outline.seats[0].away


def test_a_player_who_returns_gets_her_seat_and_a_full_clock_for_the_same_decision():
    local = miss_rounds(timed(), 3)
    seen = local.match.version
    back = local.ask(cmd.ReturnToSeat(), HOST).entry.body.at
    assert deadline(local, 0) == back + MINUTE
    with refused(Code.FORBIDDEN):
        local.ask(cmd.BotPlay("bid 0", seat=0))
    local.ask(cmd.Play("bid 0", seen_version=seen), HOST)


def test_making_a_move_is_returning():
    local = miss_rounds(timed(), 3)
    assert effects(local.play(0, "flip"), fx.PlayerReturned) == [fx.PlayerReturned(0)]
    assert deadline(local, 0) is not None


def test_a_player_who_never_left_cannot_renew_her_clock_by_returning():
    with refused(Code.WRONG_STATUS):
        miss_rounds(timed(), 2).ask(cmd.ReturnToSeat(), HOST)


def test_resigning_stops_that_seats_clock_alone():
    local = timed()
    running = deadline(local, 0)
    local.ask(cmd.Resign(), SECOND)
    assert (deadline(local, 0), deadline(local, 1)) == (running, None)


def test_an_outage_is_given_back_to_the_millisecond_and_makes_no_move_stale():
    local = timed()
    seen, before = local.match.version, deadline(local, 0)
    local.now = before
    step = local.ask(cmd.ExtendClocks(30_001))
    assert effects(step, fx.ClocksExtended) == [fx.ClocksExtended(31)]
    assert deadline(local, 0) == deadline(local, 1) == before + timedelta(milliseconds=30_001)
    with refused(Code.FORBIDDEN, "before"):
        local.ask(cmd.ClockPlay("bid 0", seat=0))
    local.ask(cmd.Play("bid 0", seen_version=seen), HOST)


@pytest.mark.parametrize("milliseconds", [0, -1, 10**18])
def test_an_extension_is_some_time_and_not_an_age(milliseconds):
    with refused(Code.BAD_INPUT):
        timed().ask(cmd.ExtendClocks(milliseconds))


def test_time_never_runs_backward_within_a_match():
    local = timed()
    latest = local.match.outline.at
    local.now -= MINUTE
    assert local.play(0, "bid 0").entry.body.at == latest
