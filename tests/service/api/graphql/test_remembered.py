"""What the server remembers of documents, players and matches is bounded."""

import asyncio
import gc
import time
import weakref

from service.api.graphql import documents, planning
from service.api.graphql.errors import RequestFailed
from service.api.graphql.planning import Planner
from service.api.plans import Rendering
from service.limits.shedding import CommandsInFlight
from service.matches.hot import HotMatches
from service.players.auth.authenticator import Authenticator
from service.server import memory
from service.settings.limits import WHILE_IN_PLAY
from service.store.log import Log
from service.worker.follower import Follower
from tests.harness import Party, eventually, refused, wire

PLAY = "mutation($input: PlayInput!) { play(input: $input) { entry { version } } }"


def plans_of(marker):
    planners = (thing for thing in gc.get_objects() if type(thing) is Planner)
    return [planner for planner in planners if marker in planner.definition.loc.source.body]


def test_a_subscription_is_forgotten_with_its_document(embedded, monkeypatch):
    monkeypatch.setattr(documents, "_REMEMBERED_SHORT", 2)
    table = Party(embedded.serve())
    query = f"""subscription {{
        matchUpdates(matchId: "{table.id}", afterVersion: 0) {{ entry {{ version }} }} }}"""
    with table.host.subscribe(query) as results:
        next(results)
        assert plans_of(table.id)
    for number in range(2):
        table.host.ask(f"{{ a{number}: __typename }}")

    def is_forgotten():
        gc.collect()
        return not plans_of(table.id)

    eventually(is_forgotten)


def test_an_operation_keeps_only_so_many_plans_and_is_answered_without_the_others(api, monkeypatch):
    monkeypatch.setattr(planning, "MOST_KEPT_FIELDS", 100)
    table = Party(api)
    aliases = " ".join(f"a{number}: effects {{ text }}" for number in range(100))
    query = f'{{ match(id: "{table.id}") {{ entries {{ nodes {{ {aliases} }} }} }} }}'
    answer = table.host.ask(query)
    assert [planner._roots for planner in plans_of(table.id)] == [{}]
    assert table.host.ask(query) == answer
    assert all(node["a0"] == node["a99"] != [] for node in answer["match"]["entries"]["nodes"])


def test_a_match_and_its_tokens_leave_memory_once_idle_and_play_goes_on(embedded):
    app = (server := embedded.serve(worker=False)).app
    idle, then = Party(server).play(), time.monotonic()
    busy = Party(server).play()
    for cache in (app[HotMatches].cache, app[Authenticator]._verified):
        cache.expire(then + WHILE_IN_PLAY)
    assert [*app[HotMatches].cache] == [busy.id]
    assert len(app[Authenticator]._verified) == len(busy.players)
    assert idle.finish().audit()["ok"]


def test_the_follower_does_not_read_a_match_again(embedded, monkeypatch):
    server = embedded.serve(worker=False)
    table, follower = Party(server), server.app[Follower]
    server.call(follower.step())
    table.play()
    monkeypatch.setattr(server.app[Log], "stored", None)
    assert server.call(follower.step()) == 1


def test_commands_and_refusals_leave_nothing_for_the_garbage_collector(embedded):
    """With thousands of sockets open, each collection is a long pause."""
    server = embedded.serve(worker=False, max_commands_in_flight=1)
    table = Party(server)
    gc.collect()
    gc.disable()
    try:
        before = leftovers()
        table.play(5)
        with table.mover.subscribe(PLAY, input=table.choose(table.mover)) as results:
            assert len([*results]) == 1
        with (
            server.app[CommandsInFlight],
            refused("RATE_LIMITED"),
            table.host.subscribe("mutation { renewToken { token } }") as results,
        ):
            next(results)
        eventually(lambda: leftovers() <= before)
    finally:
        gc.enable()


def test_closed_connections_are_collected_unprompted(embedded, monkeypatch):
    monkeypatch.setattr(memory, "_COUNT_SECONDS", 0.01)
    monkeypatch.setattr(memory, "_FEWEST_CLOSED", 1)
    server = embedded.serve(worker=False)
    table, accepted = Party(server), server._server.server_state.connections
    others, connections = set(accepted), [wire.tcp(server) for _ in range(5)]
    for connection in connections:
        wire.start_by_socket(connection, table.host, wire.FOLLOW, id=table.id, after=1)
        wire.read_until(connection, b"matchUpdates")
    remains = weakref.WeakSet(accepted - others)
    assert len(remains) == 5
    gc.disable()
    try:
        for connection in connections:
            server.call(asyncio.sleep(0.03))  # The server counts its connections meanwhile.
            connection.close()
        eventually(lambda: len(remains) < 5)
    finally:
        gc.enable()


def leftovers():
    return sum(issubclass(type(thing), Rendering | RequestFailed) for thing in gc.get_objects())
