import pytest

from projections.copies.streams import StreamCopies
from projections.lists.store import ListStore
from projections.redis.connection import RedisAway
from service.worker.follower import Follower
from tests.harness import Party, eventually


def test_a_follower_names_the_event_that_it_cannot_read_and_skips_nothing(cluster, caplog):
    server = cluster.serve()
    insert = (
        "INSERT INTO stored_events VALUES ('novelty', 1, 'novelty', ?) RETURNING notification_id"
    )
    ((position,),) = cluster.sql(insert, b"{}")
    eventually(lambda: f"stuck at position {position} " in caplog.text)
    assert Party(server).play(2).audit()["ok"]
    progress, _ = server.call(server.app[ListStore].run())
    assert progress.followed.position < position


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
