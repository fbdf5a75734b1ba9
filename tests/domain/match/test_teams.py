"""Teams, and taking a chosen seat."""

import pytest

from domain.game.catalogue import installed_games
from domain.match import commands as cmd
from domain.match.aggregate import blank_outline
from domain.match.entry import read_outline_entry
from domain.testing.local_match import LocalMatch, numbered_seed, player_in
from domain.values.errors import Code
from tests.domain.match.bids import Bids
from tests.domain.match.tables import HOST, bid_until_the_end, places, players, refused, status
from tests.domain.match.test_options import findings
from tests.examples.tandem import TANDEM
from tests.forgery import edited, resealed

each_game = pytest.mark.parametrize("game", [*installed_games().games, TANDEM], ids=lambda g: g.id)


def opened(game=TANDEM):
    return LocalMatch(game, 4, numbered_seed(1))


def bids_in(*teams):
    return opened(type("InTeams", (Bids,), {"teams_for": lambda *_: teams})()).fill()


def test_teams_are_known_from_the_outline_without_the_game():
    local = opened().fill()
    outline = blank_outline(local.links[0])
    for link in local.links:
        outline = outline.after(read_outline_entry(link))
    assert outline.sides == [(0, 2), (1, 3)]
    assert local.match.setup.teams == ((0, 2), (1, 3))


def test_a_seat_keeps_its_team_whoever_comes_and_goes():
    local = opened()
    local.ask(cmd.JoinMatch(seat=3), "ann")
    local.ask(cmd.LeaveMatch(), "ann")
    local.ask(cmd.AddBot(seat=2), HOST)
    assert [seat.team for seat in local.match.outline.seats] == [0, 1, 0, 1]


def test_the_audit_catches_forged_teams():
    def forge(body):
        body["effects"][1]["seatsOfEachTeam"] = [[0, 1], [2, 3]]

    local = opened()
    forged = resealed(edited(local.links, 1, forge), local.seed)
    assert (1, "WRONG_EFFECT") in findings(local, forged)


def test_partners_share_their_best_place_and_no_place_is_skipped():
    local = bids_in((0, 1))
    bid_until_the_end(local, [2, 1, 0, 0])
    assert places(local) == {0: 1, 1: 1, 2: 2, 3: 2}


def test_a_team_loses_at_once_when_one_partner_resigns():
    local = opened().fill()
    local.ask(cmd.Concede(), player_in(2))
    assert places(local) == {1: 1, 3: 1, 0: 2, 2: 2}
    assert findings(local, local.links) == []


def test_a_team_that_gave_up_comes_last_however_well_it_plays_on():
    local = bids_in((0, 1))
    local.ask(cmd.Resign(), player_in(1))
    bid_until_the_end(local, [2, 2, 1, 0])
    assert places(local) == {2: 1, 3: 2, 0: 3, 1: 3}


def test_a_team_of_everyone_plays_on_without_one_who_resigns():
    local = bids_in((0, 1, 2, 3))
    local.ask(cmd.Resign(), player_in(1))
    bid_until_the_end(local, [2, 2, 1, 0])
    assert places(local) == {0: 1, 2: 1, 3: 1, 1: 2}


@each_game
def test_players_and_bots_take_chosen_seats_and_the_rest_fill_the_gaps(game):
    local = opened(game)
    local.ask(cmd.JoinMatch(seat=2), "ann")
    local.ask(cmd.AddBot(seat=3), HOST)
    local.ask(cmd.JoinMatch(), "bea")
    assert players(local) == [HOST, "bea", "ann", "bot-3"]
    assert status(local) == "PLAYING"
    assert findings(local, local.links) == []


@pytest.mark.parametrize(("kind", "asker"), [(cmd.JoinMatch, "ann"), (cmd.AddBot, HOST)])
@pytest.mark.parametrize(
    ("seat", "message"),
    [(0, "Seat 0 is taken. Choose one of: 1, 2, 3."), (4, "no seat 4"), (-1, "no seat -1")],
)
def test_a_seat_that_is_taken_or_missing_is_refused(kind, asker, seat, message):
    with refused(Code.BAD_INPUT, message):
        opened().ask(kind(seat=seat), asker)


def test_a_kept_seat_is_for_its_player_and_she_takes_no_other():
    company = tuple(cmd.Companion(player_in(s), c.key) for s, c in enumerate(TANDEM.characters))
    local = LocalMatch(TANDEM, 4, numbered_seed(1), rematch=cmd.Rematch("old", company))
    local.ask(cmd.RemovePlayer(3), HOST)
    with refused(Code.BAD_INPUT, "Seat 1 is taken. Choose one of: 3."):
        local.ask(cmd.JoinMatch(seat=1), "ann")
    with refused(Code.BAD_INPUT, "Seat 1 is kept for you"):
        local.ask(cmd.JoinMatch(seat=3), player_in(1))
    local.ask(cmd.JoinMatch(seat=1), player_in(1))
    assert players(local) == [HOST, player_in(1), None, None]
