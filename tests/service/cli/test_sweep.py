import threading
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from domain.streams.match_companions import InviteIssued
from projections.redis.keyspace import Keyspace
from service.cli.sweep import comparison
from service.cli.sweep.sweep import Sweep
from service.store.index import Index
from service.store.log import Log
from service.store.streams import Streams
from service.worker.follower import Follower
from tests.harness import Party
from tests.harness.desk import delete_me, open_dispute

OF_STREAM = "WHERE originator_id = ?"


def swept(server):
    async def findings():
        sweep = server.app[Sweep]
        return [
            (stream, f.version, f.code) async for stream, f in sweep.whole_store(lambda _: None)
        ]

    return server.call(findings())


def in_redis(server, command, name, *arguments):
    keyspace = server.app[Keyspace]
    key = f"{keyspace.root}{keyspace.generation}:{name}"
    return server.call(keyspace.redis.execute_command(command, key, *arguments))


@pytest.fixture
def quiet(cluster):
    """A server without a worker, which would repair what these tests break."""
    return cluster.serve(worker=False)


def test_a_store_in_use_gives_no_false_alarm(cluster):
    server = cluster.serve()
    done = threading.Event()

    def keep_busy():
        try:
            for game, seats in [("glamour", 2), ("wishes", 3), ("friends-forever", 2)]:
                table = Party(server, game, seats).play(12)
                open_dispute(table.host, table.id)
                delete_me(table.host)
        finally:
            done.set()

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(keep_busy)
        while not done.is_set():
            assert swept(server) == []
    playing.result()
    result = cluster.run("audit", "--all")
    assert (result.returncode, result.stdout) == (0, "Matches audited: 3. Findings: 0.\n")


def test_damage_anywhere_in_the_database_is_found(deployment):
    server = deployment.serve(worker=False)
    holed, headless, removed, sound = (Party(server).play(2) for _ in range(4))
    open_dispute(sound.host, sound.id)
    server.call(server.app[Keyspace].retire(server.app[Keyspace].generation))
    delete = f"DELETE FROM stored_events {OF_STREAM}"
    deployment.tamper(f"{delete} AND originator_version = 3", f"match:{holed.id}")
    deployment.tamper(f"{delete} AND originator_version = 1", f"match:{headless.id}")
    deployment.tamper(delete, f"match:{removed.id}")
    garble = f"UPDATE stored_events SET state = ? {OF_STREAM}"
    deployment.tamper(garble, b"{", f"disputes:{sound.id}")
    deployment.sql("UPDATE personal_texts SET words = 'Liar' WHERE owner = ?", holed.host.id)
    assert set(swept(server)) == {
        (f"match:{holed.id}", 3, "ENTRY_MISSING"),
        (f"match:{headless.id}", 1, "ENTRY_MISSING"),
        (f"match:{removed.id}", 1, "ENTRY_MISSING"),
        (f"disputes:{sound.id}", 1, "EVENT_DAMAGED"),
        (f"player:{holed.host.id}", None, "TEXT_CHANGED"),
    }


def test_whatever_redis_would_serve_wrongly_is_found(cluster, quiet):
    edited, restated, cut, lost, sound = tables = [Party(quiet).play(2) for _ in range(5)]
    name = {table: f"match:{table.id}" for table in tables}
    entry = in_redis(quiet, "HGET", name[edited], 3)
    in_redis(quiet, "HSET", name[edited], 3, entry.replace(b'"PLAYER"', b'"BOT"'))
    state = in_redis(quiet, "HGET", name[restated], "snapshot")
    in_redis(
        quiet, "HSET", name[restated], "snapshot", state.replace(b'"hash"', b'"host":1,"hash"')
    )
    delete = f"DELETE FROM stored_events {OF_STREAM}"
    cluster.tamper(f"{delete} AND originator_version = 4", name[cut])
    cluster.tamper(f"{delete} OR originator_id = ?", name[lost], f"seed:{lost.id}")
    ((digest,),) = cluster.sql("SELECT digest FROM personal_texts WHERE owner = ?", sound.host.id)
    in_redis(quiet, "SET", f"text:{digest}", "Liar")
    assert set(swept(quiet)) == {
        (name[edited], 3, "REDIS_DIFFERS"),
        (name[restated], 4, "REDIS_DIFFERS"),
        (name[cut], 4, "REDIS_DIFFERS"),
        (name[lost], 1, "REDIS_DIFFERS"),
        (f"player:{sound.host.id}", None, "REDIS_DIFFERS"),
    }
    result = cluster.run("audit", sound.id, cut.id)
    assert result.returncode == 1
    finding, total = result.stdout.splitlines()
    assert finding.startswith(f"{name[cut]}: Redis holds version 4, which the log lacks.")
    assert total == "Matches audited: 2. Findings: 1."


def test_a_lagging_copy_is_a_finding_only_once_the_follower_has_passed(quiet, monkeypatch):
    monkeypatch.setattr(comparison, "PATIENCE_SECONDS", 0)
    table = Party(quiet)
    name = f"match:{table.id}"
    snapshot = in_redis(quiet, "HGET", name, "snapshot")
    stale = ("top", 2, "whole", 2, "snapshot_version", 2, "snapshot", snapshot)
    table.play()
    in_redis(quiet, "HSET", name, *stale)
    assert swept(quiet) == []
    quiet.call(quiet.app[Follower].step())
    in_redis(quiet, "HSET", name, *stale)
    assert swept(quiet) == [(name, 3, "REDIS_DIFFERS")]


def test_every_stream_is_reached_across_pages(deployment):
    server = deployment.serve(worker=False)
    names = [f"test:{number:03}" for number in range(450)]
    server.call(
        server.app[Log].append([InviteIssued(stream=n, version=1, match_id="") for n in names])
    )

    async def listed():
        return [head.stream async for head in server.app[Streams].heads("test:")]

    assert server.call(listed()) == names


def test_an_audit_that_could_not_check_everything_exits_with_2(cluster, quiet):
    Party(quiet)
    unknown = cluster.run("audit", uuid4())
    assert (unknown.returncode, "There is no match" in unknown.stderr) == (2, True)
    blind = cluster.run("audit", "--all", redis_url=f"unix://{cluster.folder}/no-redis")
    assert (blind.returncode, blind.stdout) == (2, "Matches audited: 1. Findings: 0.\n")
    assert "Redis did not answer" in blind.stderr


def test_a_chosen_match_is_held_against_all_that_the_apis_audit_is(embedded):
    server = embedded.serve()
    table = Party(server).play(2)
    open_dispute(table.host, table.id)
    table.host.command("resign", matchId=table.id)
    server.call(server.app[Index].wait())
    embedded.tamper(
        """UPDATE index_matches SET summary = replace(summary, '"place":2', '"place":1')"""
    )
    embedded.tamper(f"UPDATE stored_events SET state = ? {OF_STREAM}", b"{", f"disputes:{table.id}")

    async def codes():
        return {one.code async for _, one in server.app[Sweep].chosen([table.id], lambda _: None)}

    assert {"EVENT_DAMAGED", "INDEX_DIFFERS"} <= server.call(codes())
