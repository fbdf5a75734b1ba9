from contextlib import ExitStack
from itertools import islice

import pytest

from service.api.rest import resources
from service.matches import renderings
from service.matches.feeds import Feeds
from service.players.known import KnownPlayers
from service.players.subscriptions import Subscriptions
from tests.harness import Party, eventually, refused
from tests.service.api.rest.client import Rest


def test_a_stream_that_breaks_off_resumes_on_another_replica_with_each_entry_once(cluster):
    first, second = cluster.serve(), cluster.serve(worker=False)
    table = Party(first, "wishes", 3).play(2)
    path = f"/matches/{table.id}/events"
    with Rest(table.host).events(path, afterVersion=0) as events:
        table.play()
        got = list(islice(events, 6))
    table.play(3)
    # A client that reconnects sends its first URL again.
    with Rest(table.host.on(second)).events(path, got[-1].id, afterVersion=0) as events:
        table.finish()
        *got, last = got + list(events)
    entries = [update["entry"] for update in table.updates]
    assert [event.id for event in got] == [f"{e['version']}:{e['hash']}" for e in entries]
    assert [event.data["entry"]["hash"] for event in got] == [entry["hash"] for entry in entries]
    assert (last.name, got[-1].data["match"]["status"]) == ("complete", "FINISHED")


def test_those_who_follow_together_get_what_each_would_get_alone(embedded):
    server = embedded.serve(worker=False, words="everywhere")
    table = Party(server, "wishes", 3, visibility="PUBLIC")
    viewers = [*table.players, server.guest(), server.guest(), server.with_role("referee")]

    def events(viewer):
        return Rest(viewer).events(f"/matches/{table.id}/events", afterVersion=2)

    with ExitStack() as held:
        streams = [held.enter_context(events(viewer)) for viewer in viewers]
        together = [[next(stream).data] for stream in streams]
        for _ in range(12):
            table.play()
            for seen, stream in zip(together, streams, strict=True):
                seen.append(next(stream).data)
    for viewer, seen in zip(viewers, together, strict=True):
        with events(viewer) as alone:
            assert [event.data for event in islice(alone, len(seen))] == seen


def test_updates_need_no_read_to_say_voided_and_tell_of_a_voiding_on_another_replica(cluster):
    server, other = cluster.serve(worker=False), cluster.serve(worker=False)
    table, feeds = Party(server, seats=4), server.app[Feeds]

    def voided():
        table.play()
        return next(events).data["match"]["voided"]

    with Rest(table.host).events(f"/matches/{table.id}/events", afterVersion=3) as events:
        assert not next(events).data["match"]["voided"]
        assert not voided()
        feed, _ = feeds._feeds[table.id]
        eventually(lambda: feed.dispute_signals)
        eventually(lambda: not voided() and feeds.is_voided(feed.latest) is False)
        given = {"matchId": table.id, "reason": "A test."}
        other.with_role("referee").command("voidResult", "matchId", "RefereeInput", **given)
        eventually(lambda: feed.is_voided is None)
        assert voided()
        assert voided()


def test_a_movers_reply_and_her_event_are_one_rendering(embedded, monkeypatch):
    monkeypatch.setattr(KnownPlayers, "_is_trusted", True)
    monkeypatch.setattr(renderings, "_KEPT_SECONDS", 3600)
    rendered, render = [], resources._json
    monkeypatch.setattr(resources, "_json", lambda *a: rendered.append(a) or render(*a))
    table = Party(embedded.serve(worker=False))
    mover, move = Rest(table.mover), table.choose(table.mover)["move"]
    with mover.events(f"/matches/{table.id}/events", afterVersion=1) as events:
        next(events)
        rendered.clear()
        reply = mover.post(f"/matches/{table.id}/moves", move=move)
        assert next(events).data == reply
    assert len(rendered) == 1


def test_each_follower_gets_her_own_view_from_now_on(api):
    table = Party(api, "wishes", 3)
    path = f"/matches/{table.id}/events"
    with Rest(table.host).events(path) as own, Rest(table.players[1]).events(path) as rivals:
        table.host.command("play", matchId=table.id, move="write", text="A pony\u2028\nof my own")
        written, hidden = next(own), next(rivals)
    assert written.id == hidden.id
    assert written.data["entry"]["text"] == "A pony\u2028\nof my own"
    assert "A pony" not in str(hidden.data)


@pytest.mark.parametrize(
    ("last_event_id", "code"),
    [
        (f"2:{'0' * 64}", "HISTORY_CHANGED"),
        (f"99:{'0' * 64}", "HISTORY_CHANGED"),
        ("2", "BAD_INPUT"),
    ],
)
def test_an_event_id_that_the_log_does_not_hold_is_refused(api, last_event_id, code):
    table = Party(api)
    with refused(code), Rest(table.host).events(f"/matches/{table.id}/events", last_event_id):
        pass


def test_a_stream_that_is_cut_off_ends_with_a_problem(embedded):
    server = embedded.serve()
    table = Party(server)

    async def drain():
        server.app[Subscriptions].drain()

    with Rest(table.host).events(f"/matches/{table.id}/events") as events:
        server.call(drain())
        (last,) = events
    assert (last.name, last.data["code"], last.data["retryAfter"]) == ("problem", "UNAVAILABLE", 1)


def test_a_stream_that_is_dropped_frees_its_place(embedded):
    table = Party(embedded.serve(max_subscriptions=1))

    def first_event():
        with Rest(table.host).events(f"/matches/{table.id}/events", afterVersion=0) as events:
            return next(events)

    assert first_event().name == "update"
    eventually(lambda: first_event().name == "update")
