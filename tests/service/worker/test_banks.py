"""Banks, early starts, and open and optional moves on a running server."""

import pytest

from service.worker.uptime import Outage, Uptime
from tests.domain.match.shapes import WITH_SHAPES
from tests.harness import Party, eventually, refused
from tests.harness.company import invite, two_replicas
from tests.harness.sittings import entries, flush, seats, status

BANK = {"seconds": 600, "incrementSeconds": 5}


@pytest.fixture(scope="module")
def replicas(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("banks")
    with two_replicas(request, folder, catalogue=WITH_SHAPES, clock_grace_seconds=20) as replicas:
        yield replicas


def go(replicas):
    table = Party(replicas.one, "go", bank=BANK, firstSeat=0)
    table.players[1] = table.players[1].on(replicas.two)
    return table


def play(table, seat, move, **more):
    return table.players[seat].command("play", matchId=table.id, move=move, **more)["match"]


def seconds_left(table):
    return [millis / 1000 for millis in seats(table, "bankMillis")]


def test_a_move_in_the_grace_counts_and_a_later_one_has_lost_on_time(replicas):
    table, clocked = go(replicas), Party(replicas.one, clockSeconds=585)
    replicas.time.jump(606)
    eventually(lambda: entries(clocked, by="CLOCK"))
    play(table, 0, "D4")
    assert -10 < seconds_left(table)[0] < -1
    seen = play(table, 1, "Q16")["version"]
    flush(replicas.one)
    replicas.time.jump(19)
    eventually(lambda: status(table) == "FINISHED")
    assert seats(table, "forfeited") == ["TIME", None]
    with refused("STALE_VERSION") as late:
        play(table, 0, "C3", seenVersion=seen)
    assert (late.value.reason, "you lost on time" in late.value.message) == ("LATE_MOVE", True)
    assert table.audit()["ok"]


def test_an_outage_is_refunded_once_to_her_who_moved_before_it_was_known(replicas, monkeypatch):
    table = go(replicas)
    began = round(replicas.time().timestamp() * 1000)
    replicas.time.jump(500)
    play(table, 0, "D4")
    outage = Outage(began, began + 500_000)
    monkeypatch.setattr(
        Uptime, "outages_since", lambda _, time, _outline: [outage] * (time < outage.ended)
    )
    for server in replicas[:2]:
        server.call(announce(server.app[Uptime]))
    eventually(lambda: entries(table, by="SYSTEM"))
    assert seconds_left(table) == pytest.approx([600, 595], abs=5)
    replicas.time.jump(625)
    eventually(lambda: status(table) == "FINISHED")
    assert len(entries(table, by="SYSTEM")) == 2
    assert table.audit()["ok"]


async def announce(uptime):
    uptime.recorded_outage.set()


def test_only_the_waiting_seat_is_offered_an_optional_move(replicas):
    table = go(replicas)
    selection = "match { optionalMoves { notation } }"
    with table.host.follow(table.id, selection, afterVersion=2) as hers:
        play(table, 0, "D4")
        assert next(hers)["match"]["optionalMoves"] == [{"notation": "undo"}]
    assert table.players[1].match(table.id, "optionalMoves { label }") == {"optionalMoves": []}
    play(table, 0, "undo")
    assert play(table, 1, "allow", seenVersion=3)["waitingFor"] == [0]


def test_six_of_eight_start_bid_what_they_like_and_get_a_rematch_for_six(replicas):
    table, invitee = Party(replicas.one, "auction", 8, present=5), replicas.two.guest()
    table.players.append(replicas.two.guest())
    table.players[5].command("joinMatch", inviteCode=table.code, seat=7)
    invite(table.host, table.id, invitee)
    table.host.command("startMatch", matchId=table.id)
    shown = table.players[5].match(table.id, "mySeat openMovePrompt")
    assert (shown["mySeat"], "any amount" in shown["openMovePrompt"]) == (5, True)
    told = "{ myNotices { nodes { kind } } }"
    eventually(lambda: {"kind": "SEAT_LOST"} in invitee.ask(told)["myNotices"]["nodes"])
    for seat in range(6):
        last = play(table, seat, f"bid {seat * 1234}")
    assert last["standings"][0] == {"seat": 5, "place": 1, "score": 6170}
    story = table.host.match(table.id, "record entries { nodes { effects { text } } }")
    assert "The host starts with the 6 who are here." in str(story["entries"])
    assert table.audit()["ok"]
    again = table.host.command("rematch", "match { seats { index } }", matchId=table.id)
    assert len(again["match"]["seats"]) == 6


def test_a_lost_cooperative_game_has_no_winner_in_the_results(replicas):
    table = Party(replicas.one, "raft", 1)
    assert play(table, 0, "drift")["standings"] == [{"seat": 0, "place": 2, "score": 0}]
    query = "{ myResults { nodes { place } } }"
    assert eventually(lambda: table.host.ask(query)["myResults"]["nodes"]) == [{"place": 2}]
