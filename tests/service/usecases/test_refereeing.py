"""Rulings without a dispute."""

import pytest
from click.testing import CliRunner

from domain.match import commands as cmd
from service.cli.commands.verify import command as verify
from service.matches.writer import Order, Writer
from tests.domain.record.matches import GAMES
from tests.harness import Party, refused
from tests.harness.desk import open_dispute, record, resolve, verified

REASON = "Zoë never came."
RULED = "entry { version by text referee { id } } match { status standings { seat place } }"
VOIDING = "voided voiding { verdict reason referee { id } }"


def forfeit(official, table, seat, **more):
    given = {"matchId": table.id, "seat": seat, "reason": REASON, **more}
    return official.command("forfeitSeat", RULED, "ForfeitSeatInput", **given)


def abandon(official, table, **more):
    given = {"matchId": table.id, "reason": REASON, **more}
    return official.command("abandonMatch", RULED, "RefereeInput", **given)


def void(official, table, **more):
    given = {"matchId": table.id, "reason": REASON, **more}
    return official.command("voidResult", VOIDING, "RefereeInput", **given)


def report(table):
    """What `fairtable verify` prints for a sound record, which must hold no words."""
    document = record(table.host, table.id)
    assert "never came" not in document
    done = CliRunner().invoke(verify, ["-", "--jwks", table.host.server.url], input=document)
    assert done.exit_code == 0, done.output
    return done.output


def rated_matches(player):
    return [
        one["rated"]
        for one in player.ask("{ myResults { nodes { rated } } }")["myResults"]["nodes"]
    ]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("role", ["referee", "service"])
def test_forfeiting_the_other_seats_awards_a_win(api, game, role):
    table, official = Party(api, game, 3), api.with_role(role)
    assert forfeit(official, table, 1)["match"]["status"] == "PLAYING"
    assert table.players[1].match(table.id)["legalMoves"] == []
    standings = forfeit(official, table, 2)["match"]["standings"]
    assert [(one["seat"], one["place"]) for one in standings] == [(0, 1), (1, 2), (2, 2)]
    seats = table.host.match(table.id, "seats { forfeited }")["seats"]
    assert [seat["forfeited"] for seat in seats] == [None, "REFEREE", "REFEREE"]
    assert f"Referee {official.id} ruled that seat 2 forfeits" in report(table)
    assert table.audit()["ok"]


def test_everyone_sees_who_ruled_but_only_players_and_referees_read_why(api):
    table, referee = Party(api, visibility="PUBLIC"), api.with_role("referee")
    entry = abandon(referee, table)["entry"]
    assert entry == {"version": 3, "by": "REFEREE", "text": REASON, "referee": {"id": referee.id}}
    selection = "entries { nodes { text referee { id } } }"
    for reader, text in ((table.host, REASON), (api.guest(), None)):
        last = reader.match(table.id, selection)["entries"]["nodes"][-1]
        assert last == {"text": text, "referee": {"id": referee.id}}
    assert f"Referee {referee.id} abandoned the match, in entry 3." in report(table)


def test_a_referee_ends_a_match_that_a_no_show_keeps_from_starting(api):
    table = Party(api, present=1)
    assert abandon(api.with_role("referee"), table)["match"]["status"] == "ABANDONED"


def test_a_voided_result_leaves_the_ratings_and_shows_in_the_record(server):
    table, referee = Party(server, rated=True).finish(), server.with_role("referee")
    assert rated_matches(table.host) == [True]
    ruling = {"verdict": "VOIDED", "reason": REASON, "referee": {"id": referee.id}}
    assert void(referee, table) == {"voided": True, "voiding": ruling}
    assert rated_matches(table.host) == []
    document = record(table.host, table.id)
    assert verified(document).voided
    assert f"Referee {referee.id} voided the result" in report(table)
    assert resolve(referee, open_dispute(table.host, table.id))["ruling"]["verdict"] == "DISMISSED"


def test_only_a_result_that_stands_or_may_come_can_be_voided(api):
    referee = api.with_role("referee")
    waiting, abandoned, disputed = Party(api, present=1), Party(api), Party(api)
    abandon(referee, abandoned)
    resolve(referee, open_dispute(disputed.host, disputed.id), "VOIDED")
    for table in (waiting, abandoned, disputed):
        with refused("WRONG_STATUS"):
            void(referee, table)
    assert disputed.host.match(disputed.id, VOIDING)["voiding"]["reason"] == "They were fair."


@pytest.mark.parametrize("rule", [lambda *given, **more: forfeit(*given, 0, **more), abandon, void])
def test_a_ruling_needs_a_reason_and_no_seat_and_counts_once(api, rule):
    table, seated, referee = Party(api, present=1), *map(api.with_role, ["referee"] * 2)
    seated.command("joinMatch", inviteCode=table.code)
    with refused("FORBIDDEN"):
        rule(seated, table)
    with refused("BAD_INPUT"):
        rule(referee, table, reason=" ")
    assert rule(referee, table, commandId="once") == rule(referee, table, commandId="once")
    with refused("COMMAND_ID_REUSED"):
        rule(referee, table, commandId="once", reason="Another")


@pytest.mark.parametrize("reason", [cmd.ForfeitReason.ERASED, cmd.ForfeitReason.BANNED])
def test_the_audit_finds_a_forfeit_whose_player_was_never_erased_or_banned(api, reason):
    table = Party(api)
    api.call(api.app[Writer].submit(Order(table.id, cmd.Forfeit(1, reason))))
    assert [(one["version"], one["code"]) for one in table.audit()["findings"]] == [
        (3, "ILLEGAL_COMMAND")
    ]
    assert f"Seat 1 forfeited, since its player was {reason.lower()}" in report(table)
