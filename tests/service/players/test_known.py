"""A process caches players and their names, and never for long after a change."""

import asyncio

import pytest

from projections.redis.keyspace import Keyspace
from service.players import known
from service.players.known import KnownPlayers
from service.players.registry import Players
from tests.harness import Client, Party, eventually, refused

NAMES = "seats { player { name } }"
RENAME = "mutation($name: String!) { renameMe(name: $name) { name } }"
BAN = 'mutation($id: ID!) { banPlayer(id: $id, reason: "Rude.") { __typename } }'
ERASE = "mutation($id: ID!) { erasePlayer(id: $id) { __typename } }"


def names(viewer, table):
    return [seat["player"]["name"] for seat in viewer.match(table.id, NAMES)["seats"]]


@pytest.fixture
def never_stale(monkeypatch):
    """A slow machine must not make the cache lapse by itself."""
    monkeypatch.setattr(known, "_TRUSTED_SECONDS", 3600)


@pytest.mark.usefixtures("never_stale")
def test_a_known_player_and_her_name_cost_no_read(embedded, monkeypatch):
    server = embedded.serve(worker=False)
    table = Party(server)
    first = names(table.host, table)
    monkeypatch.setattr(server.app[Players], "find", None)
    assert names(table.host, table) == first


@pytest.mark.usefixtures("never_stale")
def test_a_change_shows_at_once_in_its_own_process_even_without_the_signal(embedded, monkeypatch):
    monkeypatch.setattr(KnownPlayers, "_hear", lambda *_: None)
    monkeypatch.setattr(known, "_CHECK_SECONDS", 3600)
    server = embedded.serve(worker=False)
    table, admin = Party(server), server.with_role("admin")
    host, other = table.players[:2]
    names(host, table)
    assert other.ask(RENAME, name="Mia")["renameMe"]["name"] == "Mia"
    assert names(host, table)[1] == "Mia"
    admin.ask(ERASE, id=other.id)
    assert names(host, table)[1] is None
    admin.ask(BAN, id=host.id)
    with refused("FORBIDDEN"):
        names(host, table)


@pytest.mark.usefixtures("never_stale")
@pytest.mark.parametrize("way", ["by the signal", "by the count"])
def test_another_process_learns_of_an_erasure_and_a_ban(cluster, monkeypatch, way):
    if way == "by the signal":
        monkeypatch.setattr(known, "_CHECK_SECONDS", 3600)
    else:
        monkeypatch.setattr(KnownPlayers, "_hear", lambda *_: None)
    here, there = cluster.serve(worker=False), cluster.serve(worker=False)
    table, admin = Party(here), here.with_role("admin")
    host = Client(there, table.host.token, table.host.id)
    with host.follow(table.id, "entry { version }", afterVersion=1) as updates:
        next(updates)
        assert names(host, table)[1]
        admin.ask(ERASE, id=table.players[1].id)
        eventually(lambda: names(host, table)[1] is None)
        admin.ask(BAN, id=host.id)
        with refused("FORBIDDEN"):
            list(updates)
    with refused("FORBIDDEN"):
        names(host, table)


@pytest.mark.usefixtures("never_stale")
def test_those_who_ask_together_share_a_read_unless_the_player_changes(embedded, monkeypatch):
    server = embedded.serve(worker=False)
    cache, answers = server.app[KnownPlayers], ["Before", "After"]
    eventually(lambda: cache._is_trusted)

    async def ask():
        may_answer = asyncio.Event()

        async def read(_):
            answer = answers.pop(0)
            await may_answer.wait()
            return answer

        monkeypatch.setattr(server.app[Players], "name", read)
        askers = [asyncio.create_task(cache.name("her")) for _ in range(3)]
        await asyncio.sleep(0)
        cache._forget("her")
        askers.append(asyncio.create_task(cache.name("her")))
        may_answer.set()
        return [*await asyncio.gather(*askers), await cache.name("her")]

    assert server.call(ask()) == ["Before"] * 3 + ["After"] * 2


def test_the_cache_is_not_used_while_redis_cannot_confirm_it(embedded, monkeypatch):
    server = embedded.serve(worker=False)
    table = Party(server)
    names(table.host, table)
    monkeypatch.setattr(server.app[Keyspace], "is_behind", True)
    assert server.app[KnownPlayers].name_at_hand(table.host.id) is None
