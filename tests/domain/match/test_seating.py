import pytest

from domain.game.chance import entropy_digest
from domain.match import commands as cmd
from domain.match import effects as fx
from domain.match.outline import MatchStatus
from domain.match.seating import MOST_ENTRIES_BEFORE_THE_START
from domain.match.timing import LONGEST_CLOCK
from domain.testing.local_match import LocalMatch, numbered_seed
from domain.values.errors import Code
from tests.domain.match.bids import Bids, Opened
from tests.domain.match.tables import (
    HOST,
    SECOND,
    THIRD,
    effects,
    opened,
    players,
    refused,
    started,
    status,
)

STIR = cmd.AddEntropy(entropy_digest("stir"))
HOST_COMMANDS = [cmd.AddBot(), cmd.CancelMatch(), cmd.RemovePlayer(1), cmd.NameFirstSeat(1)]


def characters(local):
    return [seat.character for seat in local.match.outline.seats]


def test_the_host_takes_seat_0_and_the_first_entry_commits_to_the_seed():
    local = opened()
    assert players(local) == [HOST, None, None]
    assert (local.match.version, local.match.outline.host, local.match.state) == (1, 0, None)
    assert effects(local.steps[0], fx.MatchOpened)[0].seed_commitment == local.seed.commitment


@pytest.mark.parametrize("seats", [-1, 0, 1, 5, 10**9])
def test_a_seat_count_outside_the_games_range_is_refused(seats):
    with refused(Code.BAD_INPUT, "2 to 4 seats"):
        opened(seats)


@pytest.mark.parametrize("seconds", [-1, 0, LONGEST_CLOCK + 1])
def test_a_clock_outside_its_range_is_refused(seconds):
    with refused(Code.BAD_INPUT, "clockSeconds"):
        opened(clock_seconds=seconds)


def test_a_match_is_created_only_once():
    with refused(Code.WRONG_STATUS):
        opened().ask(cmd.CreateMatch("bids", 3), SECOND)


def test_the_match_starts_when_its_last_seat_is_taken():
    local = opened()
    local.ask(cmd.JoinMatch(), SECOND)
    assert status(local) is MatchStatus.WAITING
    local.ask(cmd.JoinMatch(), THIRD)
    assert status(local) is MatchStatus.PLAYING
    assert [wait.seat for wait in local.match.outline.waits] == [0, 1, 2]


def test_nobody_takes_two_seats():
    with refused(Code.BAD_INPUT, "seat 0"):
        opened().ask(cmd.JoinMatch(), HOST)


def test_a_latecomer_is_told_that_the_match_is_full():
    with refused(Code.MATCH_FULL):
        started().ask(cmd.JoinMatch(), "latecomer")
    with refused(Code.MATCH_FULL):
        started().ask(cmd.AddBot(), HOST)


def test_a_seat_gets_the_character_asked_for_or_else_the_first_free_one():
    local = opened(character="bee").fill()
    assert characters(local) == ["bee", "ant", "cat"]
    assert local.match.setup.name(0) == "Bee"


@pytest.mark.parametrize(
    ("wanted", "cause"), [("ant", "taken"), ("eel", "no such"), ("", "no such")]
)
def test_a_character_that_is_not_free_is_refused_with_those_that_are(wanted, cause):
    with refused(Code.BAD_INPUT, cause) as refusal:
        opened().ask(cmd.JoinMatch(wanted), SECOND)
    assert "bee, cat, dog" in refusal.value.message


def test_a_game_without_characters_names_seats_by_number():
    class Faceless(Bids):
        characters = ()

    local = LocalMatch(Faceless(), 2, numbered_seed(1))
    with refused(Code.BAD_INPUT, "no characters"):
        local.ask(cmd.JoinMatch("ant"), SECOND)
    assert local.fill().match.setup.name(1) == "Seat 1"


def test_one_player_and_bots_make_a_table():
    local = opened()
    local.ask(cmd.AddBot(), HOST)
    local.ask(cmd.AddBot(), HOST)
    assert status(local) is MatchStatus.PLAYING
    assert [seat.is_bot for seat in local.match.outline.seats] == [False, True, True]
    with refused(Code.FORBIDDEN):
        local.ask(cmd.Play("bid 0"), players(local)[1])


def test_entropy_changes_the_draws():
    def deal(entropy):
        local = opened(2)
        return local.ask(cmd.JoinMatch(None, entropy_digest(entropy)), SECOND).entry.body.draws

    assert deal("one") == deal("one") != deal("other")


def test_with_await_entropy_a_full_table_waits_for_every_person_and_no_bot():
    local = opened(await_entropy=True)
    local.ask(cmd.JoinMatch(None, entropy_digest("mine")), SECOND)
    local.ask(cmd.AddBot(), HOST)
    assert status(local) is MatchStatus.WAITING
    local.ask(STIR, HOST)
    assert status(local) is MatchStatus.PLAYING
    assert local.match.outline.entropy == (entropy_digest("mine"), STIR.entropy_digest)


def test_entropy_is_added_once_by_a_seated_player_before_the_start():
    local = opened()
    local.ask(STIR, HOST)
    with refused(Code.WRONG_STATUS, "already"):
        local.ask(STIR, HOST)
    with refused(Code.FORBIDDEN):
        local.ask(STIR, SECOND)
    with refused(Code.WRONG_STATUS, "before the start"):
        local.fill().ask(STIR, SECOND)


def test_whoever_takes_over_a_seat_owes_entropy_of_her_own():
    local = opened(2, await_entropy=True)
    local.ask(cmd.JoinMatch(None, entropy_digest("mine")), SECOND)
    local.ask(cmd.LeaveMatch(), SECOND)
    local.ask(STIR, HOST)
    local.ask(cmd.JoinMatch(), THIRD)
    assert status(local) is MatchStatus.WAITING


def test_leaving_frees_the_seat_and_its_character_and_one_may_come_back():
    local = opened()
    local.ask(cmd.JoinMatch("dog"), SECOND)
    local.ask(cmd.LeaveMatch(), SECOND)
    assert characters(local) == ["ant", None, None]
    local.ask(cmd.JoinMatch("dog"), THIRD)
    local.ask(cmd.JoinMatch(), SECOND)
    assert players(local) == [HOST, THIRD, SECOND]


def test_when_the_host_leaves_the_next_person_is_host():
    local = opened(4)
    local.ask(cmd.AddBot(), HOST)
    local.ask(cmd.JoinMatch(), THIRD)
    local.ask(cmd.LeaveMatch(), HOST)
    local.ask(cmd.JoinMatch(), HOST)
    with refused(Code.FORBIDDEN, "Only the host"):
        local.ask(cmd.CancelMatch(), HOST)
    local.ask(cmd.CancelMatch(), THIRD)
    assert status(local) is MatchStatus.ABANDONED


def test_a_table_left_to_bots_is_abandoned():
    local = opened()
    local.ask(cmd.AddBot(), HOST)
    step = local.ask(cmd.LeaveMatch(), HOST)
    assert effects(step, fx.MatchAbandoned) == [fx.MatchAbandoned(cmd.AbandonReason.EVERYONE_LEFT)]


def test_after_the_start_one_is_told_to_resign_instead_of_leaving():
    with refused(Code.WRONG_STATUS, "Resign"):
        started().ask(cmd.LeaveMatch(), SECOND)


def test_nobody_joins_a_cancelled_match():
    local = opened()
    local.ask(cmd.CancelMatch(), HOST)
    with refused(Code.WRONG_STATUS, "abandoned"):
        local.ask(cmd.JoinMatch(), SECOND)


@pytest.mark.parametrize("command", HOST_COMMANDS, ids=repr)
@pytest.mark.parametrize("player", [SECOND, "stranger", None])
def test_only_the_host_runs_the_lobby(command, player):
    local = opened()
    local.ask(cmd.JoinMatch(), SECOND)
    with refused(Code.FORBIDDEN, "Only the host"):
        local.ask(command, player)


@pytest.mark.parametrize("command", HOST_COMMANDS[1:], ids=repr)
def test_the_hosts_powers_end_at_the_start(command):
    with refused(Code.WRONG_STATUS, "already started"):
        started().ask(command, HOST)


def test_a_removed_player_cannot_come_back():
    local = opened()
    local.ask(cmd.JoinMatch(), SECOND)
    local.ask(cmd.RemovePlayer(1), HOST)
    assert players(local) == [HOST, None, None]
    with refused(Code.FORBIDDEN, "removed"):
        local.ask(cmd.JoinMatch(), SECOND)


def test_a_removed_bot_can_be_added_again():
    local = opened()
    for command in (cmd.AddBot(), cmd.RemovePlayer(1), cmd.AddBot()):
        local.ask(command, HOST)
    assert local.match.outline.seats[1].is_bot


@pytest.mark.parametrize(
    ("seat", "cause"), [(0, "own"), (1, "free"), (3, "no seat"), (-1, "no seat")]
)
def test_the_host_removes_only_someone_else_who_is_there(seat, cause):
    with refused(Code.BAD_INPUT, cause):
        opened().ask(cmd.RemovePlayer(seat), HOST)


def test_the_first_seat_is_drawn_unless_the_host_names_it():
    def first(local):
        return effects(local.fill().steps[-1], Opened)[0].seat

    assert {first(opened(seed=seed)) for seed in range(20)} == {0, 1, 2}
    assert {first(opened(seed=seed, first_seat=0)) for seed in range(20)} == {0}
    renamed = opened(first_seat=0)
    renamed.ask(cmd.NameFirstSeat(2), HOST)
    assert first(renamed) == 2


@pytest.mark.parametrize("seat", [-1, 3])
def test_the_first_seat_must_exist(seat):
    with refused(Code.BAD_INPUT, "0 to 2"):
        opened(first_seat=seat)
    with refused(Code.BAD_INPUT, "0 to 2"):
        opened().ask(cmd.NameFirstSeat(seat), HOST)


def test_joining_and_leaving_cannot_grow_a_log_without_end():
    local = opened()
    with refused(Code.TOO_LARGE):
        for _ in range(MOST_ENTRIES_BEFORE_THE_START):
            local.ask(cmd.JoinMatch(), SECOND)
            local.ask(cmd.LeaveMatch(), SECOND)
    with refused(Code.TOO_LARGE):
        local.ask(cmd.NameFirstSeat(0), HOST)
    local.ask(cmd.CancelMatch(), HOST)
