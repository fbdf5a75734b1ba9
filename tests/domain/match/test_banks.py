"""Banks, forfeits on time, and the deadline of a signed match's opening."""

from datetime import timedelta

import pytest

from domain.match import commands as cmd
from domain.match.commands import Bank, ForfeitReason, OnTimeout
from domain.match.endings import idle_seats
from domain.match.outline import MatchStatus
from domain.match.pairing import even_seating
from domain.testing.local_match import player_in
from domain.testing.signed_match import SignedMatch
from domain.values.errors import Code
from tests.domain.match.shapes import AUCTION
from tests.domain.match.signed.matches import refused
from tests.domain.match.sittings import REASON, REFEREE
from tests.domain.match.tables import HOST, SECOND, places, started, status
from tests.domain.match.test_shapes import table
from tests.examples.go import GO


def after(local, seconds):
    """Lets that long pass since the last entry."""
    local.now = local.match.outline.at + timedelta(seconds=seconds)
    return local


def banks(local):
    outline = local.match.outline
    return [outline.bank_millis(seat, outline.at) / 1000 for seat in local.match.setup.seats]


def time_left(local):
    outline = local.match.outline
    return (outline.next_deadline - outline.at).total_seconds()


def go(**terms):
    return table(GO, 2, first_seat=0, **{"bank": Bank(60, 5)} | terms).fill()


def test_a_bank_runs_on_her_turn_only_and_gains_the_increment_as_it_passes_on():
    local = go()
    after(local, 20.5).play(0, "D4")
    after(local, 3).play(0, "undo")
    assert banks(local) == [44.5, 57]
    after(local, 7).play(1, "Q16")
    assert (banks(local), time_left(local)) == ([44.5, 55], 44.5)
    assert not idle_seats(local.match.outline)


def test_a_bank_runs_across_the_steps_of_one_turn_and_for_all_who_decide_at_once():
    local = started(2, bank=Bank(60, 5))
    after(local, 10).play(0, "flip")
    assert banks(local) == [50, 50]
    after(local, 10).play(0, "bid 1")
    after(local, 10).play(1, "bid 1")
    assert banks(local) == [45, 35]


def test_beside_a_clock_the_earlier_of_the_two_is_the_deadline():
    local = go(clock_seconds=40)
    assert time_left(local) == 40
    after(local, 39).play(0, "D4")
    local.play(1, "Q16")
    assert time_left(local) == 26


def test_time_used_in_the_grace_comes_off_the_bank():
    local = go(bank=Bank(60))
    after(local, 61.5).play(0, "D4")
    local.play(1, "Q16")
    assert (banks(local)[0], time_left(local)) == (-1.5, -1.5)


@pytest.mark.parametrize(
    "terms", [{}, {"bank": cmd.UNSET, "clock_seconds": 60, "on_timeout": OnTimeout.FORFEIT}]
)
def test_she_forfeits_on_time_and_no_bot_moves_for_her(terms):
    local = go(**terms)
    with refused(Code.FORBIDDEN, "came before"):
        after(local, 59.999).ask(cmd.ForfeitOnTime())
    with refused(Code.FORBIDDEN, "no bot moves"):
        after(local, 60).ask(cmd.ClockPlay("pass", seat=0))
    local.ask(cmd.ForfeitOnTime())
    assert places(local) == {1: 1, 0: 2}
    assert local.match.outline.seats[0].forfeited is ForfeitReason.TIME


def test_with_three_sides_the_others_play_on_after_a_forfeit_on_time():
    local = started(3, bank=Bank(60))
    local.play(0, "bid 1")
    local.play(1, "bid 1")
    after(local, 60).ask(cmd.ForfeitOnTime())
    local.ask(cmd.BotPlay("bid 2", seat=2))
    assert [wait.deadline is not None for wait in local.match.outline.waits] == [True, True, False]


def test_nobody_forfeits_on_a_clock_that_makes_bots_move():
    with refused(Code.FORBIDDEN):
        after(started(2, clock_seconds=5), 60).ask(cmd.ForfeitOnTime())


def test_a_refund_goes_to_the_seat_that_lost_the_time_even_after_she_has_moved():
    local = go(bank=Bank(60))
    after(local, 50).play(0, "D4")
    after(local, 1).ask(cmd.RefundBanks((45_000, 500)))
    assert (banks(local), time_left(local)) == ([55, 59.5], 59.5)


@pytest.mark.parametrize(
    ("terms", "field"),
    [
        ({"bank": Bank(0)}, "bank.seconds"),
        ({"bank": Bank(15 * 86400)}, "bank.seconds"),
        ({"bank": Bank(60, -1)}, "bank.incrementSeconds"),
        ({"bank": Bank(60), "on_timeout": OnTimeout.BOT_MOVES}, "onTimeout"),
        ({"on_timeout": OnTimeout.FORFEIT}, "`clockSeconds` or a `bank`"),
    ],
)
def test_terms_that_make_no_sense_are_refused_by_name(terms, field):
    with refused(Code.BAD_INPUT, field):
        table(GO, 2, **terms)


@pytest.mark.parametrize(
    ("terms", "seconds"),
    [({"clock_seconds": 5}, 30), ({"clock_seconds": 90}, 90), ({"bank": Bank(300)}, 300)],
)
def test_the_opening_has_the_clocks_time_from_when_the_seats_are_full(terms, seconds):
    local = table(AUCTION, 2, SignedMatch, **terms).commit()
    assert local.match.outline.next_deadline is None
    after(local, 5000).seat_everyone()
    with refused(Code.FORBIDDEN, "came before"):
        after(local, seconds - 0.001).ask(cmd.CallOff())
    last = after(local, seconds).ask(cmd.CallOff()).entry.body.effects
    assert (last[0].absent_seats, last[1].abandon_reason) == ((1,), cmd.AbandonReason.NO_SHOW)
    assert [seat.missed_opening for seat in local.match.outline.seats] == [False, True]


def test_a_commitment_at_the_last_moment_leaves_the_others_time_to_reveal():
    local = table(AUCTION, 2, SignedMatch, clock_seconds=5).commit().seat_everyone()
    after(local, 29.9).commit()
    assert time_left(local) == 30
    after(local, 29).ask(cmd.AddShare(local.signer(SECOND).reveal()), SECOND)
    assert time_left(local) == 1


def test_without_a_clock_the_opening_has_no_deadline():
    local = table(AUCTION, 2, SignedMatch).seat_everyone()
    with refused(Code.WRONG_STATUS):
        after(local, 10**6).ask(cmd.CallOff())


def arranged(seats=3, **terms):
    """A signed match that a service arranged, in which only seat 0 has committed."""
    local = table(AUCTION, seats, SignedMatch, **terms).forked(0)
    everyone = tuple(map(player_in, range(seats)))
    local.ask(cmd.ArrangeMatch("auction", seats, players=everyone, signed=True, **terms))
    local.ask(local.signer(HOST).commit(), HOST)
    return local


def test_an_arranged_match_is_awarded_against_all_who_did_not_come():
    local = arranged()
    with refused(Code.WRONG_STATUS, "does not wait for seat 0"):
        local.ask(cmd.RefereeForfeit(REASON, seat=0), REFEREE)
    local.ask(cmd.RefereeForfeit(REASON, seat=1), REFEREE)
    assert (status(local), places(local)) == (MatchStatus.FINISHED, {0: 1, 1: 2, 2: 2})


def test_a_match_to_which_nobody_came_is_awarded_to_nobody():
    with refused(Code.WRONG_STATUS, "Abandon the match"):
        arranged().forked(1).ask(cmd.RefereeForfeit(REASON, seat=1), REFEREE)


@pytest.mark.parametrize("skills", [(30, 20, 29, 21), (40, 10, 26, 25), (1, 2, 3, 50)])
def test_the_strongest_of_four_gets_the_weakest_as_her_partner(skills):
    order = even_seating(skills, [(0, 2), (1, 3)])
    teams = [{skills[order[seat]] for seat in team} for team in [(0, 2), (1, 3)]]
    assert {max(skills), min(skills)} in teams


def test_without_teams_the_seekers_sit_in_their_order():
    assert even_seating((30, 20, 29), ()) == [0, 1, 2]
