"""What holds for a subscription on either transport."""

import asyncio
import gc
from collections import Counter
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import islice

import psutil
import pytest
import redis as redis_client

from projections.redis.keyspace import Keyspace
from service.matches.reader import Reader
from service.players.subscriptions import Subscriptions
from service.views.entries import EntryView
from tests.harness import ApiError, Deployment, Party, eventually, refused, wire
from tests.harness.wire import FOLLOW, open_events, open_socket
from tests.stores import Redis

# What pools and caches may gain, however many connections there were.
SLACK = {"objects": 20, "files": 8}


def by_socket(client, query, **variables):
    return client.subscribe(query, **variables)


@contextmanager
def by_events(client, query, **variables):
    def results(events):
        for name, result in events:
            if name == "complete":
                return
            if "errors" in result:
                raise ApiError(result["errors"][0])
            yield result["data"]
        raise ConnectionError("The stream broke off.")

    with open_events(client, query, **variables) as events:
        yield results(events)


either_transport = pytest.mark.parametrize("subscribe", [by_socket, by_events])
either_wire = pytest.mark.parametrize("start", [wire.start_by_socket, wire.start_by_events])


def versions(results, count=None):
    return [result["matchUpdates"]["entry"]["version"] for result in islice(results, count)]


def open_subscriptions(server):
    return len(server.app[Subscriptions])


def test_a_client_that_resumes_on_another_replica_gets_each_entry_once(postgres, tmp_path):
    with Redis() as redis, Deployment(tmp_path, postgres, redis) as deployment:
        replicas = [deployment.serve(), deployment.serve()]
        direct = redis_client.Redis.from_url(redis.url)

        def restart_from_an_old_snapshot():
            redis.kill()
            redis.start()

        mishaps = [
            direct.save,
            restart_from_an_old_snapshot,
            direct.flushall,
            redis.kill,
            redis.start,
        ]
        table, seen = Party(replicas[0]), [1]
        for turn, mishap in enumerate(mishaps):
            subscribe = (by_socket, by_events)[turn % 2]
            table.move_to(replicas[turn % 2])
            listener = table.host.on(replicas[1 - turn % 2])
            table.play()
            with subscribe(listener, FOLLOW, id=table.id, after=seen[-1]) as results:
                seen += versions(results, 1)
                mishap()
                # A stale Redis may show the mover an old table, until it catches up.
                eventually(lambda: table.mover.match(table.id)["version"] == len(table.updates))
                seen += versions(results, table.play().latest["version"] - seen[-1])
        assert seen == [*range(1, len(table.updates) + 1)]


@either_transport
def test_a_stream_ends_with_its_match(api, subscribe):
    table = Party(api, present=1)
    with subscribe(table.host, FOLLOW, id=table.id, after=0) as results:
        table.host.command("cancelMatch", matchId=table.id)
        assert versions(results) == [1, 2]


@either_transport
def test_a_stream_ends_when_its_token_expires(embedded, subscribe):
    now = datetime.now(UTC).replace(microsecond=0)  # It stands still, so she gets in on time.
    table = Party(embedded.serve(worker=False, wiring={"now": lambda: now}, token_seconds=1000))
    now += timedelta(seconds=999.5)
    with (
        subscribe(table.host, FOLLOW, id=table.id) as results,
        refused("UNAUTHENTICATED") as caught,
    ):
        versions(results)
    assert "expired" in caught.value.message


@either_transport
@pytest.mark.parametrize(
    ("query", "code"), [("subscription { nothing }", "BAD_INPUT"), (FOLLOW, "FORBIDDEN")]
)
def test_a_subscription_that_cannot_start_says_why(api, subscribe, query, code):
    with subscribe(api.guest(), query, id=Party(api).id) as results, refused(code):
        next(results)


@either_transport
@pytest.mark.parametrize("where", ["a field", "the stream"])
def test_a_fault_of_ours_is_masked(api, subscribe, where, monkeypatch):
    def fail(*_):
        raise RuntimeError("a password in /srv/secret.py")

    table = Party(api)
    broken = {
        "a field": (EntryView, "receipt", property(fail)),
        "the stream": (api.app[Reader], "steps_after", fail),
    }
    monkeypatch.setattr(*broken[where])
    query = FOLLOW.replace("{ version }", "{ receipt }")
    with (
        refused("INTERNAL") as caught,
        subscribe(table.host, query, id=table.id, after=0) as results,
    ):
        next(results)
    assert "secret" not in str(caught.value)


def test_draining_ends_streams_so_that_clients_reconnect(embedded):
    server = embedded.serve()
    table = Party(server)
    with (
        open_socket(server, table.host) as socket,
        by_events(table.host, FOLLOW, id=table.id, after=1) as results,
    ):
        socket.subscribe("1", FOLLOW, id=table.id, after=1)
        assert socket.hear()["type"] == "next" and versions(results, 1) == [2]

        async def drain():
            server.app[Subscriptions].drain()

        server.call(drain())
        assert socket.closing() == (1012, "UNAVAILABLE")
        with pytest.raises(ConnectionError):
            next(results)


def test_a_quiet_event_stream_has_heartbeats(api, monkeypatch):
    monkeypatch.setattr("service.api.http.event_stream.HEARTBEAT_SECONDS", 0.01)
    table = Party(api)
    with wire.tcp(api) as connection:
        wire.start_by_events(connection, table.host, FOLLOW, id=table.id)
        for _ in range(3):
            wire.read_until(connection, b"\r\n:\n\n")


@either_wire
def test_a_reader_that_stops_reading_is_let_go_and_told_why(embedded, start):
    server = embedded.serve(slow_reader_seconds=0.2)
    table = Party(server, "glamour", 4).play(8)  # A shorter game could end before she is let go.
    # An alias is repeated for each entry, which gives megabytes for little work.
    bulky = " ".join(f"{letter * 20_000}: hash" for letter in "abc")
    query = FOLLOW.replace("entry { version }", f"match {{ entries {{ nodes {{ {bulky} }} }} }}")
    with wire.tcp(server, receive_buffer=4096) as connection:
        start(connection, table.host, query, id=table.id, after=0)
        wire.read_until(connection, b"matchUpdates")
        eventually(lambda: open_subscriptions(server) == 0 or not table.play())
        wire.read_until(connection, b"You read too slowly")


def test_a_thousand_aborted_connections_leave_nothing_behind(cluster):
    server = cluster.serve(worker=False)
    tables = [Party(server) for _ in range(2)]
    direct = redis_client.Redis.from_url(cluster.redis.url)

    async def holdings():
        gc.collect()
        kinds = Counter(type(thing).__module__ for thing in gc.get_objects())
        return {
            "tasks": len(asyncio.all_tasks()),
            "objects": sum(
                count
                for module, count in kinds.items()
                if str(module).startswith(("service.", "uvicorn.", "starlette.", "websockets."))
            ),
            "subscriptions": open_subscriptions(server),
            "channels": len(direct.pubsub_channels(f"{server.app[Keyspace].root}*")),
            "files": psutil.Process().num_fds(),
        }

    def abort(rounds):
        for turn in range(rounds):
            connections = [wire.tcp(server) for _ in range(50)]
            for index, connection in enumerate(connections):
                start = wire.start_by_socket if turn % 6 < 5 else wire.start_by_events
                table = tables[index % 2]
                start(connection, table.host, FOLLOW, id=table.id, after=1)
            # The last few are dropped while they are still starting.
            for connection in connections[:45]:
                wire.read_until(connection, b"matchUpdates")
            assert open_subscriptions(server) >= 45
            for connection in connections:
                wire.reset(connection)

    before = server.call(holdings())
    abort(24)

    def excess():
        after = server.call(holdings())
        return {
            name: after[name] - before[name]
            for name in after
            if after[name] > before[name] + SLACK.get(name, 0)
        }

    try:
        eventually(lambda: not excess())
    except AssertionError:
        assert excess() == {}
