"""The worker ends the matches of players who idle, or who were erased or banned."""

import pytest

from service.worker.indexer import Indexer
from tests.domain.record.matches import GAMES
from tests.harness import Party, eventually
from tests.harness.desk import delete_me, record, verified
from tests.harness.sittings import bid, flush, seats, serve, status, with_bots
from tests.service.worker.test_lobby import awaiting
from tests.service.worker.test_ratings import rows

BAN = 'mutation($id: ID!) { banPlayer(id: $id, reason: "Cheating") { id } }'


def places(table):
    standings = table.host.match(table.id, "standings { seat place }")["standings"]
    return {one["seat"]: one["place"] for one in standings}


def is_sound(table):
    return table.audit()["ok"] and verified(record(table.host, table.id)).ok


def last_result(player):
    query = "{ myResults(first: 1) { nodes { rated forfeited pointsAfter } } }"
    return player.ask(query)["myResults"]["nodes"][0]


def test_whoever_stops_moving_without_a_clock_forfeits_and_loses_points(server):
    tables = [Party(server, game, 3, rated=True) for game in GAMES]
    for table in tables:
        while len(table.latest["waitingFor"]) > 1:
            table.play()
    server.time.jump(7201)
    for table in tables:
        (idler,) = table.latest["waitingFor"]
        eventually(lambda table=table, idler=idler: seats(table, "forfeited")[idler] == "IDLE")
        quitter = table.players[idler - 1]
        quitter.command("resign", matchId=table.id)
        assert places(table)[idler] == 2
        result = last_result(table.players[idler])
        assert (result["rated"], result["forfeited"]) == (True, "IDLE")
        assert result["pointsAfter"] < 0
        assert is_sound(table)


@pytest.mark.parametrize("game", GAMES)
def test_an_erased_player_forfeits_at_once(server, game):
    table = Party(server, game, 3)
    table.players[2].command("resign", matchId=table.id)
    delete_me(table.players[1])
    eventually(lambda: status(table) == "FINISHED")
    assert (places(table)[0], seats(table, "forfeited")[1]) == (1, "ERASED")
    assert is_sound(table)


def test_a_banned_player_forfeits_at_once(server):
    table = Party(server)
    server.with_role("admin").ask(BAN, id=table.players[1].id)
    eventually(lambda: status(table) == "FINISHED")
    assert seats(table, "forfeited") == [None, "BANNED"]
    assert is_sound(table)


def test_an_erased_player_leaves_the_board_her_kept_seat_and_her_match_with_bots(server):
    played = bid(Party(server, "bids", visibility="PUBLIC"), 2, 2)
    stays, goes = played.players
    played.id = stays.command("rematch", matchId=played.id)["match"]["matchId"]
    assert awaiting(goes) == [played.id]
    assert all(rows(played.players))
    alone = with_bots(server, "bids", 2, visibility="PUBLIC")
    delete_me(goes)
    delete_me(alone.host)
    eventually(lambda: seats(played, "reserved") == [False, False])
    eventually(lambda: stays.match(alone.id, "status")["status"] == "ABANDONED")
    assert [bool(row) for row in rows(played.players)] == [True, False]


def test_an_erasure_is_acted_on_even_if_redis_was_emptied_before_a_worker_saw_it(cluster):
    server = serve(cluster, worker=False)
    table = Party(server)
    delete_me(table.players[1])
    server.call(server.app[Indexer].catch_up())
    flush(server)
    serve(cluster)
    eventually(lambda: status(table) == "FINISHED")
