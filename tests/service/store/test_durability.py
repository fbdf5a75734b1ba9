import pytest
from redis import Redis

from projections.redis.keyspace import Keyspace
from service.store.database import DatabaseThreads
from service.store.streams import Streams
from tests.harness import Party, eventually
from tests.harness.everything import everything

HASHES = "entries(first: 500) { nodes { hash } }"


def assert_nothing_lost_and_play_goes_on(table):
    stored = table.host.match(table.id, HASHES)["entries"]["nodes"]
    assert [entry["hash"] for entry in stored] == [u["entry"]["hash"] for u in table.updates]
    assert table.finish().audit()["ok"]


def test_acknowledged_moves_outlive_kill_9_and_a_restart(deployment):
    server = deployment.spawn()
    table = Party(server, seats=3).play(5)
    server.kill()
    server.start()
    table.play(5)
    assert server.stop() == 0
    server.start()
    assert_nothing_lost_and_play_goes_on(table)


def test_play_goes_on_after_redis_is_flushed(deployment):
    server = deployment.serve()
    table = Party(server, seats=3)
    for _ in range(3):
        table.play(3)
        server.call(server.app[Keyspace].redis.flushall())
    assert_nothing_lost_and_play_goes_on(table)
    listed = table.host.ask("{ myMatches { nodes { matchId } } }")["myMatches"]["nodes"]
    assert listed == [{"matchId": table.id}]


def test_queries_on_a_warm_match_touch_redis_and_not_the_database(cluster, monkeypatch):
    table = Party(cluster.serve(worker=False), "wishes", 3).play(8)
    table.move_to(cluster.serve(worker=False))
    selection = everything("Match", prefixes=["Wishes"])

    def look():
        return [table.host.match(table.id, selection, version=at) for at in (None, 2, 6)]

    def scripts_run():
        with Redis.from_url(cluster.redis.url) as redis:
            return redis.info("commandstats")["cmdstat_hmget"]["calls"]

    async def no_database(*_):
        raise AssertionError("The database was asked.")

    expected, before = look(), scripts_run()
    monkeypatch.setattr(DatabaseThreads, "run", no_database)
    assert look() == expected
    assert scripts_run() > before


def test_the_seed_never_enters_redis_and_words_never_enter_the_log(cluster):
    server = cluster.serve()
    table = Party(server, "wishes", 3).finish()
    seed = table.host.match(table.id, everything("Match", leaving_out=()))["seed"]
    table.host.ask("{ myMatches { nodes { version } } }")
    with Redis.from_url(cluster.redis.url) as redis:
        keys = list(redis.scan_iter(server.app[Keyspace].root + "*"))
        read = {b"hash": redis.hgetall, b"string": redis.get}
        in_redis = repr([read[redis.type(key)](key) for key in keys if redis.type(key) in read])
    in_log = repr([bytes(state) for (state,) in cluster.sql("SELECT state FROM stored_events")])
    assert table.latest["hash"] in in_redis
    assert seed not in in_redis
    assert seed in in_log
    assert "Words at" in in_redis
    assert "Words at" not in in_log
    assert "Player 1" not in in_log


def test_an_idle_match_expires_from_redis_and_comes_back(cluster):
    server = cluster.serve(redis_idle_seconds=1)
    table = Party(server).play(2)
    with Redis.from_url(cluster.redis.url) as redis:
        eventually(lambda: not redis.keys(f"*:match:{table.id}"))
    assert_nothing_lost_and_play_goes_on(table)


def test_the_follower_repairs_what_a_writer_did_not_project(cluster, monkeypatch):
    forgetful, other = cluster.serve(worker=False), cluster.serve()
    table = Party(forgetful).play(2)

    async def skip(*_):
        pass

    monkeypatch.setattr(forgetful.app[Streams], "project", skip)
    table.play()
    eventually(lambda: table.host.on(other).match(table.id)["version"] == 5)


@pytest.mark.parametrize("arguments", [["rebuild"], ["migrate"]], ids=str)
def test_maintenance_beside_a_running_server_changes_no_answer(cluster, arguments):
    table = Party(cluster.serve()).play(3)
    query = "{ myMatches { nodes { matchId version hash } } }"
    before = table.host.ask(query)
    result = cluster.run(*arguments)
    assert result.returncode == 0, result.stderr
    assert table.host.ask(query) == before
    assert_nothing_lost_and_play_goes_on(table)


def test_a_match_reads_the_same_from_its_writer_and_from_the_log(deployment):
    server = deployment.serve(worker=False)
    table = Party(server, clockSeconds=600).play(2)
    selection = everything("Match", prefixes=["FriendsForever"])
    as_written = table.host.match(table.id, selection)
    server.call(server.app[Keyspace].redis.flushall())
    assert table.host.match(table.id, selection) == as_written
