"""The lobby shows tables that will really start, and no host buries the others."""

from projections.lists import lobby as lobby_list
from tests.harness import Party, eventually, refused
from tests.harness.desk import delete_me
from tests.harness.sittings import NO_OUTAGES, Time, flush, serve, status
from tests.service.worker.test_lobby import MY_TURNS, ids, lobby, public


def open_tables(host, count, game="glamour", **more):
    terms = {"game": game, "seats": 2, "visibility": "PUBLIC", **more}
    return [host.command("createMatch", **terms)["match"]["matchId"] for _ in range(count)]


def paged(reader, first):
    found, info = [], {"hasNextPage": True, "endCursor": None}
    while info["hasNextPage"]:
        page = lobby(reader, game="glamour", first=first, after=info["endCursor"])
        found, info = found + ids(page), page["pageInfo"]
    return found


def test_all_but_a_hosts_latest_three_tables_come_after_everyone_elses(server, monkeypatch):
    monkeypatch.setattr(lobby_list, "_ROWS_AT_ONCE", 4)
    modest, greedy = server.guest(), server.guest()
    older = open_tables(modest, 2)
    many = open_tables(greedy, 9)[::-1]
    expected = [*many[:3], *older[::-1], *many[3:]]
    assert [paged(modest, first) for first in (1, 4, 100)] == [expected] * 3
    flush(server)
    assert paged(modest, 4) == expected
    greedy.command("cancelMatch", matchId=many[0])
    assert paged(modest, 4)[:4] == [*many[1:4], older[1]]
    delete_me(greedy)
    eventually(lambda: paged(modest, 100) == older[::-1])


def test_a_host_has_only_so_many_tables_in_the_lobby(embedded):
    server = serve(embedded, max_lobby_matches=3)
    host, other = server.guest(), server.guest()
    first, second = open_tables(host, 2, seats=3)
    last = open_tables(host, 1, commandId="last")
    assert len(ids(lobby(host))) == 3
    with refused("FORBIDDEN"):
        open_tables(host, 1, "bids")
    assert open_tables(host, 1, commandId="last") == last
    assert open_tables(host, 1, visibility="PRIVATE") and open_tables(other, 1)
    host.command("cancelMatch", matchId=first)
    other.command("joinMatch", matchId=second)
    host.command("leaveMatch", matchId=second)
    assert second in ids(lobby(host))
    assert open_tables(host, 2)


def test_a_table_expires_once_its_host_has_gone_whoever_else_comes(cluster):
    time = Time()
    server = serve(cluster, time, lobby_seconds=600, **NO_OUTAGES)
    watched, busy, inherited = public(server), public(server), public(server, present=2)
    slow, private = public(server, clockSeconds=86400), Party(server, present=1)
    gone = public(server)
    with watched.host.subscribe(MY_TURNS) as turns:
        next(turns)
        time.jump(400)
        server.guest().command("joinMatch", matchId=gone.id)
        busy.host.command("addBot", matchId=busy.id)
        inherited.host.command("leaveMatch", matchId=inherited.id)
        time.jump(300)
        eventually(lambda: status(gone) == "ABANDONED")
        others = (watched, busy, inherited, slow, private)
        assert [status(table) for table in others] == ["WAITING"] * 5
    eventually(lambda: time.jump(60) or ids(lobby(gone.host)) == [slow.id])
    assert status(private) == "WAITING"
