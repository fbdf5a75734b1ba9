"""The service on Redis as people rent it: with an ACL user, odd options and failovers."""

import re

import pytest

from projections.redis.connection import connect
from projections.redis.keyspace import Keyspace
from service.settings.fields import redis_url
from tests import ROOT
from tests.harness import ApiError, Deployment, Party, eventually, refused
from tests.harness.sittings import her_turn_or_the_end, with_bots
from tests.stores import Redis, free_port
from tests.stores.address import Address

MANUAL = (ROOT / "docs" / "operations.md").read_text(encoding="utf-8")
MY_MATCHES = "{ myMatches { nodes { matchId } } }"


@pytest.fixture(scope="module")
def own_redis():
    with Redis() as server:
        yield server


@pytest.fixture
def rented(postgres, own_redis, tmp_path):
    with Deployment(tmp_path, postgres, own_redis) as deployment:
        yield deployment


def as_documented_user(redis, *changes):
    (rules,) = re.findall(r"^ACL SETUSER fairtable (.*)$", MANUAL, re.MULTILINE)
    redis.command("ACL", "SETUSER", "fairtable", "reset", *rules.split(), *changes)
    redis.command("ACL", "LOG", "RESET")
    return f"valkey://fairtable:PASSWORD@127.0.0.1:{redis.port}/1"


def matches_once_listed(player):
    def listed():
        try:
            return player.ask(MY_MATCHES)["myMatches"]
        except ApiError as error:
            assert error.code == "UNAVAILABLE"

    return [node["matchId"] for node in eventually(listed)["nodes"]]


def test_the_documented_acl_is_enough(rented):
    url = as_documented_user(rented.redis)
    server = rented.serve(redis_url=url)
    table = with_bots(server, seats=2)
    her_turn_or_the_end(table)
    Party(server, "wishes", 3).finish()
    assert matches_once_listed(table.host) == [table.id]
    assert rented.run("rebuild", redis_url=url).returncode == 0
    assert rented.redis.command("ACL", "LOG") == []


def test_a_refused_password_stops_the_start(rented):
    url = as_documented_user(rented.redis).replace("PASSWORD", "hunter2")
    done = rented.run("worker", "--port", 0, redis_url=url)
    assert (done.returncode, "Redis refused the user or the password" in done.stderr) == (1, True)
    assert "hunter2" not in done.stderr


def test_a_user_without_channels_is_warned_and_gets_whole_lists(rented, caplog):
    server = rented.serve(redis_url=as_documented_user(rented.redis, "resetchannels"))
    table = with_bots(server, seats=2)
    assert matches_once_listed(table.host) == [table.id]
    eventually(lambda: "may not run PUBLISH, SUBSCRIBE on the channels" in caplog.text)
    assert "NoPermissionError" not in caplog.text


def test_a_list_that_could_not_be_written_is_unavailable_and_never_short(rented, caplog):
    url = as_documented_user(rented.redis, "-zadd")
    rented.serve(redis_url=url)
    # A process whose own worker is refused takes Redis for away, and answers from the index.
    table = Party(rented.serve(redis_url=url, worker=False))
    eventually(lambda: "may not run ZADD on the keys" in caplog.text)
    with refused("UNAVAILABLE"):
        table.host.ask(MY_MATCHES)
    rented.redis.command("ACL", "SETUSER", "fairtable", "+zadd")
    assert matches_once_listed(table.host) == [table.id]


def test_an_unknown_option_and_an_evicting_policy_are_named(rented, caplog):
    rented.redis.command("CONFIG", "SET", "maxmemory-policy", "allkeys-lru")
    table = Party(rented.serve(redis_url=rented.redis.url + "?family=6&client_name=ours"))
    assert matches_once_listed(table.host) == [table.id]
    eventually(lambda: "maxmemory-policy is allkeys-lru" in caplog.text)
    assert re.findall(r"unknown option '(\w+)'", caplog.text) == ["family"]
    rented.redis.command("CONFIG", "SET", "maxmemory-policy", "noeviction")


def test_cluster_mode_is_named(rented, caplog):
    with Redis("--cluster-enabled", "yes", "--cluster-port", str(free_port())) as clustered:
        server = rented.serve(redis_url=clustered.url)
        eventually(lambda: "cluster mode" in caplog.text)
        server.stop()


def test_a_url_that_asks_for_tls_in_the_wrong_way_never_connects_without_it(rented, caplog):
    server = rented.serve(redis_url=rented.redis.url + "?ssl=true")
    assert "'ssl', but TLS needs rediss://" in caplog.text
    assert not server.app[Keyspace].is_up


def test_a_valkeys_url_is_encrypted():
    pool = connect(redis_url("valkeys://127.0.0.1:6380/0")).connection_pool
    assert pool.connection_class.__name__ == "SSLConnection"


def test_every_connection_follows_a_failover_behind_one_address(postgres, tmp_path):
    with (
        Redis() as first,
        Redis() as second,
        Address(first.port) as address,
        Deployment(tmp_path, postgres, first) as deployment,
    ):
        second.follow(first)
        table = Party(deployment.serve(redis_url=f"redis://127.0.0.1:{address.port}")).play(2)
        first.fail_over_to(second)
        address.target_port = second.port
        later = table.host.command("createMatch", game="friends-forever", seats=2)["match"]
        assert matches_once_listed(table.host) == [later["matchId"], table.id]
        # In this order, since the check of permissions also subscribes for a moment.
        eventually(lambda: not first.command("CLIENT", "LIST", "TYPE", "pubsub"))
        eventually(lambda: second.command("CLIENT", "LIST", "TYPE", "pubsub"))
