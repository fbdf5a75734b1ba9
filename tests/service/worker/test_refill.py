"""An empty Redis is refilled from the index, and a stream that can't be read stops nothing."""

import pytest

from projections.copies.streams import StreamCopies
from projections.index import open_disputes
from projections.lists.store import ListStore
from projections.redis.keyspace import Keyspace
from projections.redis.marks import Mark
from service.players.registry import Players
from service.store.index import Index
from service.store.log import Log
from service.worker import expiring
from service.worker.follower import Follower
from service.worker.indexer import Indexer
from tests.harness import Party, eventually
from tests.harness.scraping import exposition
from tests.harness.sittings import bid, flush, serve, with_bots

DAMAGE = "UPDATE stored_events SET state = ? WHERE originator_id = ? AND originator_version = ?"
LISTS = """{ myMatches { nodes { matchId damaged } } lobby { nodes { matchId } }
    leaderboard(game: "wishes") { nodes { rank } } myResults { nodes { place } } }"""


def follow(server):
    server.call(server.app[Indexer].catch_up())
    while server.call(server.app[Follower].step()):
        pass


def lists_in_redis(server):
    """Without the copies, and the keys that only tell of traffic."""
    keyspace = server.app[Keyspace]

    async def read():
        redis, prefix, found = keyspace.redis, f"{keyspace.root}{keyspace.generation}:", {}
        for key in await redis.keys(prefix + "*"):
            name, kind = key.decode().removeprefix(prefix), await redis.type(key)
            if kind == b"zset":
                found[name] = await redis.zrange(key, 0, -1, withscores=True)
            elif kind == b"hash" and not await redis.hexists(key, "top"):
                found[name] = await redis.hgetall(key)
        return found

    return server.call(read())


def dispute(table):
    given = {"matchId": table.id, "version": 1, "reason": "Odd"}
    table.host.command("openDispute", "id", "OpenDisputeInput", **given)


def answer(client, query):
    return eventually(lambda: "errors" not in (body := client.post(query).json()) and body)["data"]


def test_a_refill_gives_the_same_lists_without_reading_a_finished_match(deployment, monkeypatch):
    server = serve(deployment, worker=False)
    follow(server)
    finished = bid(Party(server, "bids"), 2, 0)
    dispute(finished)
    Party(server, "glamour", 3, present=2, visibility="PUBLIC", awaitEntropy=True)
    Party(server, clockSeconds=600).play(7)
    resigned = Party(server, "glamour", 3).play(4)
    resigned.players[2].command("resign", matchId=resigned.id)
    with_bots(server, firstSeat=1)
    together = Party(server, "bids", 3)
    for player in (*together.players, *together.players[:2]):
        player.command("play", matchId=together.id, move="bid 1")
    follow(server)
    live = lists_in_redis(server)
    assert {"lobby", "due:bot", "due:clock", "due:idle"} < live.keys()
    assert not any(finished.host.id in name for name in live)

    log, read = server.app[Log], []
    tail = log.tail

    def noting(start, limit):
        if limit > 1:  # The watch for a restore looks at single events whenever it likes.
            read.append(start)
        return tail(start, limit)

    monkeypatch.setattr(log, "tail", noting)
    flush(server)
    follow(server)
    assert lists_in_redis(server) == live
    assert set(read) == {server.call(log.last_position())}


def test_a_refill_that_was_cut_short_leaves_nothing_stale(embedded):
    server = serve(embedded, worker=False)
    table, lists = Party(server, seats=3, present=1, visibility="PUBLIC"), server.app[ListStore]
    table.host.command("cancelMatch", matchId=table.id)
    flush(server)
    start, _ = server.call(lists.run())
    server.call(lists.advance(start, Mark(0, "cut short"), False, [("ZADD", "lobby", 1, table.id)]))
    follow(server)
    assert "lobby" not in lists_in_redis(server)


def test_an_erasure_that_a_crash_cut_short_is_finished_after_a_flush(embedded):
    server = serve(embedded, worker=False)
    her = server.guest("Ada")
    her.command("createMatch", game="wishes", seats=3)
    server.call(server.app[Players].note_erasure(her.id))
    flush(server)
    follow(server)
    assert embedded.sql("SELECT words FROM personal_texts") == []
    assert lists_in_redis(server)["due:gone"] == [(her.id.encode(), 0)]


@pytest.mark.parametrize("garbage", [b"\xff not JSON", b'{"topic":"match.entry"}'])
def test_an_unreadable_entry_sets_its_match_aside_and_all_else_goes_on(deployment, garbage):
    server = deployment.serve()
    sound, spoiled = (Party(server, "wishes", 3, visibility="PUBLIC").finish() for _ in range(2))
    dispute(sound)
    dispute(spoiled)
    server.call(server.app[Index].wait())
    deployment.tamper(DAMAGE, garbage, f"match:{spoiled.id}", 5)
    flush(server)
    listed = answer(sound.host, LISTS)["leaderboard"]["nodes"]
    assert len(listed) == len(sound.winners + spoiled.winners)
    assert spoiled.host.match(spoiled.id, "version damaged") == {"version": 4, "damaged": True}

    server.call(server.app[Indexer].start_afresh())
    flush(server)
    shown = answer(spoiled.host, LISTS)
    assert shown["myMatches"]["nodes"] == [{"matchId": spoiled.id, "damaged": True}]
    assert len(shown["leaderboard"]["nodes"]) == len(sound.winners)
    desk = answer(server.with_role("referee"), "{ openDisputes { nodes { id } } }")
    assert len(desk["openDisputes"]["nodes"]) == 2
    assert answer(spoiled.host, "{ myMatches(awaitingMe: true) { nodes { matchId } } }") == {
        "myMatches": {"nodes": []}
    }
    eventually(lambda: "fairtable_damaged_streams 1.0" in exposition(server))


def test_a_damaged_player_or_dispute_spoils_no_list_and_holds_up_no_erasure(embedded):
    server = serve(embedded, worker=False)
    spoiled, sound = (bid(Party(server, "bids"), 2, 0) for _ in range(2))
    dispute(spoiled)
    dispute(sound)
    her = spoiled.players[1]
    server.call(server.app[Players].note_erasure(her.id))
    for stream in (f"player:{her.id}", f"disputes:{spoiled.id}"):
        embedded.tamper(DAMAGE, b"{}", stream, 1)
    server.stop()
    server = serve(embedded)
    listed = "{ myMatches { nodes { voided seats { player { name } } } } }"
    (match,) = answer(spoiled.host.on(server), listed)["myMatches"]["nodes"]
    assert [seat["player"]["name"] for seat in match["seats"]] == ["Player 0", None]
    desk = answer(server.with_role("referee"), "{ openDisputes { nodes { matchId } } }")
    assert desk["openDisputes"]["nodes"] == [{"matchId": sound.id}]
    eventually(lambda: not embedded.sql("SELECT 1 FROM personal_texts WHERE owner = ?", her.id))


def test_rebuild_and_audit_name_the_streams_that_are_set_aside(deployment, caplog):
    server = deployment.serve()
    table = Party(server).play(2)
    deployment.sql("INSERT INTO stored_events VALUES ('novelty', 1, 'novelty', ?)", b"{}")
    eventually(lambda: "The stream novelty can't be read at event 1" in caplog.text)
    assert answer(table.host, LISTS)["myMatches"]["nodes"] == [
        {"matchId": table.id, "damaged": False}
    ]
    deployment.tamper(DAMAGE, b"{}", f"match:{table.id}", 3)
    rebuilt, audited = deployment.run("rebuild"), deployment.run("audit", "--all")
    assert (rebuilt.returncode, audited.returncode) == (0, 1)
    assert f"match:{table.id}: set aside, since event 3 can't be read." in rebuilt.stdout
    for output in (rebuilt.stdout, audited.stdout):
        assert "novelty: " in output
        assert f"match:{table.id}: " in output


def test_an_event_that_the_index_cannot_take_is_set_aside(embedded, monkeypatch):
    server, project = serve(embedded, worker=False), open_disputes.project
    first, second = Party(server), Party(server)
    dispute(first)

    def choking(changes, execute):
        assert not any(type(change.event).__name__ == "DisputeOpened" for change in changes)
        project(changes, execute)

    monkeypatch.setattr(open_disputes, "project", choking)
    follow(server)
    assert embedded.sql("SELECT * FROM index_damage") == [(f"disputes:{first.id}", 1)]
    assert {row[0] for row in embedded.sql("SELECT * FROM index_matches")} == {first.id, second.id}


def test_embedded_mode_frees_expired_copies_that_nobody_asks_for(embedded, monkeypatch):
    monkeypatch.setattr(expiring, "_SECONDS", 0.1)
    server = embedded.serve(redis_idle_seconds=2)
    table = Party(server)
    held = server.app[Keyspace].redis.connection_pool.connection_kwargs["server"].dbs[0]._dict

    def is_held():
        return any(key.endswith(f"match:{table.id}".encode()) for key in list(held))

    eventually(lambda: table.host.match(table.id) and is_held())
    eventually(lambda: not is_held())


def test_a_refill_leaves_no_copy_that_lacks_an_entry(deployment, monkeypatch):
    async def lose(*_):
        pass

    server = deployment.serve(worker=False)
    table = Party(server)
    flush(server)
    move = table.choose(table.mover)
    with monkeypatch.context() as patch:  # As when its writer dies, or has Redis for away.
        patch.setattr(server.app[StreamCopies], "extend", lose)
        version = table.mover.command("play", **move)["entry"]["version"]
    follow(server)
    assert table.host.match(table.id)["version"] == version
