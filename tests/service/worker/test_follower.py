import pytest

from projections.copies.streams import StreamCopies
from projections.redis.connection import RedisAway
from service.worker.follower import Follower
from tests.harness import Party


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
