"""Redis has missed a commit, and no follower has repaired it yet."""

import pytest

from projections.copies.streams import StreamCopies
from projections.lists import store as list_store
from projections.redis.connection import RedisAway
from projections.redis.keyspace import Keyspace
from service.store.log import Log
from service.worker.follower import Follower
from service.worker.indexer import Indexer
from tests.harness import Party, eventually, refused

MY_MATCHES = "{ myMatches { nodes { matchId } } }"


@pytest.fixture
def server(embedded, monkeypatch):
    monkeypatch.setattr(list_store.ListStore, "wait_seconds", 0.2)
    return embedded.serve(worker=False)


def follow(server):
    follower = server.app[Follower]
    server.call(server.app[Indexer].catch_up())
    while server.call(follower.step()):
        pass
    server.call(follower.step_down())


def listed(player):
    found = player.post(MY_MATCHES).json()["data"]
    return found and [node["matchId"] for node in found["myMatches"]["nodes"]]


def lose_the_replies_to_commits(server, monkeypatch):
    append = server.app[Log].append

    async def twice(events):
        await append(events)
        return await append(events)

    monkeypatch.setattr(server.app[Log], "append", twice)


def test_a_subscriber_gets_the_entries_that_redis_lacks(server, monkeypatch):
    async def away(*_):
        raise RedisAway

    table = Party(server, seats=3, present=2)
    with table.host.follow(table.id, afterVersion=1) as keeps_the_feed:
        next(keeps_the_feed)
        monkeypatch.setattr(server.app[StreamCopies], "extend", away)
        for _ in range(8):
            table.host.command("nameFirstSeat", matchId=table.id, seat=0)
        with table.host.follow(table.id, afterVersion=1) as updates:
            assert [next(updates)["entry"]["version"] for _ in range(9)] == list(range(2, 11))


def test_after_an_outage_nothing_older_than_an_acknowledged_command_is_served(server):
    async def away(_):
        raise ConnectionError

    keyspace, table = server.app[Keyspace], Party(server)
    follow(server)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(keyspace, "_pipeline", away)
        table.play(2)
        new = table.host.command("createMatch", game="wishes", seats=3)["match"]["matchId"]
    eventually(lambda: keyspace.is_up)
    assert table.host.match(table.id)["version"] == 4
    with refused("UNAVAILABLE"):
        table.host.ask(MY_MATCHES)
    follow(server)
    assert eventually(lambda: listed(table.host)) == [new, table.id]
    assert server.call(server.app[StreamCopies].latest(f"match:{table.id}")) is not None


def test_a_list_waits_for_a_commit_whose_reply_was_lost(server, monkeypatch):
    host = server.guest()
    follow(server)
    lose_the_replies_to_commits(server, monkeypatch)
    host.command("createMatch", game="wishes", seats=3)
    with refused("UNAVAILABLE"):
        host.ask(MY_MATCHES)


def test_any_event_whose_reply_was_lost_reaches_redis(server, monkeypatch):
    lose_the_replies_to_commits(server, monkeypatch)
    stream = f"player:{server.guest().id}"
    assert len(server.call(server.app[StreamCopies].events(stream))) == 1


def test_repeating_the_first_command_does_not_rewind_a_match_that_redis_forgot(server):
    table = Party(server, commandId="first").play(3)
    server.call(server.app[Keyspace].redis.flushall())
    again = table.host.command("createMatch", game="friends-forever", seats=2, commandId="first")
    assert again["entry"] == table.updates[0]["entry"]
    assert table.host.match(table.id)["version"] == 5
