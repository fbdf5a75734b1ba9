import pytest

from projections.copies.streams import StreamCopies
from projections.redis.connection import RedisAway
from projections.redis.marks import Mark
from service.matches.written import Written
from service.store.log import Log
from service.worker import tailing
from service.worker.follower import Follower
from tests.harness import Party
from tests.harness.signing import SignedParty


def test_a_follower_does_not_pass_an_entry_whose_repair_failed(cluster, monkeypatch):
    server = cluster.serve(worker=False)
    table, follower = Party(server), server.app[Follower]
    move, mover = table.choose(table.mover), table.mover

    async def fail(*_):
        raise RedisAway

    with monkeypatch.context() as patched:
        patched.setattr(server.app[StreamCopies], "extend", fail)
        mover.command("play", "entry { version }", **move)
        with pytest.raises(RedisAway):
            server.call(follower.step())
    assert mover.match(table.id)["version"] == 2
    server.call(follower.step())
    assert mover.match(table.id)["version"] == 3


def test_entries_that_this_process_wrote_give_the_same_changes_undecoded(embedded, monkeypatch):
    server = embedded.serve(worker=False)
    Party(server, "glamour", 3, clockSeconds=600).finish()
    SignedParty.invited(server, "wishes", 3).start().play(10)

    async def changes(written):
        tail = tailing.Tail(server.app[Log], written)
        return await tail.changes(await tail.after(Mark(), 1000))

    decoded, read_link, versions = server.call(changes(Written())), tailing.read_link, set()

    def reading(stream, state):
        versions.add((link := read_link(stream, state)).version)
        return link

    monkeypatch.setattr(tailing, "read_link", reading)
    assert server.call(changes(server.app[Written])) == decoded
    assert versions <= {1}
    versions.clear()
    server.call(changes(shared := Written()))
    assert len(versions) > 10
    versions.clear()
    assert server.call(changes(shared)) == decoded  # What one reader decoded serves the other.
    assert versions <= {1}
