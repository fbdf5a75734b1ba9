"""Who is there, as the seats of a match see it from two replicas."""

from contextlib import contextmanager

import pytest

from projections.redis.presence import Presence, follower
from service.players import subscriptions
from tests.harness import Party, eventually, refused
from tests.harness.company import two_replicas
from tests.harness.sittings import flush
from tests.service.api.rest.client import Rest

PRESENCE = "subscription($id: ID!) { presence(matchId: $id) }"


@pytest.fixture(scope="module")
def replicas(request, tmp_path_factory):
    with two_replicas(request, tmp_path_factory.mktemp("presence")) as replicas:
        yield replicas


@pytest.fixture(autouse=True)
def _nobody_lingers(monkeypatch):
    monkeypatch.setattr(subscriptions, "LINGER_SECONDS", 0)


@contextmanager
def by_socket(client, table):
    with client.subscribe(PRESENCE, id=table.id) as results:
        yield (result["presence"] for result in results)


@contextmanager
def by_events(client, table):
    with Rest(client).events(f"/matches/{table.id}/presence/events") as events:
        yield (event.data for event in events)


@contextmanager
def at_the_table(client, table):
    with client.follow(table.id, "entry { version }", afterVersion=0) as updates:
        next(updates)
        yield


def absent(server, table, seat):
    name = follower(table.id, table.players[seat].id)
    return server.call(server.app[Presence].absent([name], 0))


@pytest.mark.parametrize("watching", [by_socket, by_events])
def test_she_sees_her_rival_come_and_go_on_another_replica(replicas, watching):
    table = Party(replicas.one, seats=3, present=2)
    table.host.command("addBot", matchId=table.id)
    rival = table.players[1].on(replicas.two)
    with watching(table.host, table) as seats:
        assert next(seats) == [0]
        with at_the_table(rival, table):
            assert next(seats) == [0, 1]
        assert next(seats) == [0]


def test_she_is_there_until_the_last_of_her_devices_has_gone_and_only_in_that_match(replicas):
    table, other = Party(replicas.one), Party(replicas.one, present=1)
    rival = table.players[1]
    rival.command("joinMatch", inviteCode=other.code)
    with at_the_table(rival.on(replicas.two), table):
        eventually(lambda: absent(replicas.one, table, 1) == set())
        with at_the_table(rival, table):
            pass
        with by_socket(table.host, table) as seats, by_socket(other.host, other) as others:
            assert (next(seats), next(others)) == ([0, 1], [0])


def test_a_reload_goes_unnoticed(embedded, monkeypatch):
    monkeypatch.setattr(subscriptions, "LINGER_SECONDS", 600)
    server = embedded.serve()
    table = Party(server, seats=3)
    with by_socket(table.host, table) as seats:
        assert next(seats) == [0]
        with at_the_table(table.players[1], table):
            assert next(seats) == [0, 1]
        eventually(lambda: len(server.app[subscriptions.Subscriptions]) == 1)
        with at_the_table(table.players[2], table):
            assert next(seats) == [0, 1, 2]


def test_it_follows_the_seats_before_the_start_and_ends_for_one_who_loses_hers(replicas):
    table = Party(replicas.one, seats=3, present=1, visibility="PUBLIC")
    friend = replicas.two.guest()
    with by_socket(table.host, table) as seats, at_the_table(friend, table):
        assert next(seats) == [0]
        with refused("FORBIDDEN"), by_socket(friend, table) as hers:
            next(hers)
        friend.command("joinMatch", matchId=table.id)
        assert next(seats) == [0, 1]
        with by_socket(friend, table) as hers:
            assert 1 in next(hers)
            table.host.command("removePlayer", matchId=table.id, seat=1)
            assert next(seats) == [0]
            with refused("FORBIDDEN"):
                list(hers)


def test_a_move_wakes_nobody_who_watches_presence(embedded, monkeypatch):
    server = embedded.serve()
    table = Party(server, present=1)
    with by_socket(table.host, table) as seats:
        assert next(seats) == [0]
        table.players.append(rival := server.guest())
        table.updates.append(rival.command("joinMatch", inviteCode=table.code))
        with by_socket(rival, table):
            assert next(seats) == [0, 1]
            looks, look = [], Presence.absent
            monkeypatch.setattr(Presence, "absent", lambda *a: looks.append(a) or look(*a))
            table.play(10)
            assert len(looks) <= 3  # The rival's arrival may still be being told.


def test_a_flush_of_redis_sends_nobody_away(cluster):
    one, two = cluster.serve(), cluster.serve()
    table = Party(one, seats=3)
    with by_socket(table.host, table) as seats, at_the_table(table.players[1].on(two), table):
        assert [0, 1] in seats
        flush(one)
        assert not absent(one, table, 1)
        with at_the_table(table.players[2].on(two), table):
            assert next(seats) == [0, 1, 2]


def test_those_who_were_on_a_process_that_died_are_gone(cluster):
    one, two = cluster.serve(), cluster.spawn()
    table = Party(one)
    with by_socket(table.host, table) as seats, at_the_table(table.players[1].on(two), table):
        assert [0, 1] in seats
        two.kill()
        assert next(seats) == [0]
