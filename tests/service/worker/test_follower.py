import pytest

from projections.redis.keyspace import RedisAway
from service.worker.follower import Follower
from tests.harness import Table, eventually


def test_a_follower_names_the_event_that_it_cannot_read_and_skips_nothing(cluster, caplog):
    server = cluster.serve()
    insert = (
        "INSERT INTO stored_events VALUES ('novelty', 1, 'novelty', ?) RETURNING notification_id"
    )
    ((position,),) = cluster.sql(insert, b"{}")
    eventually(lambda: f"stuck at position {position} " in caplog.text)
    assert Table(server).play(2).audit()["ok"]
    progress, _ = server.call(server.app.lists.run())
    assert progress.followed.position < position


def test_a_follower_does_not_pass_an_entry_whose_repair_failed(cluster, monkeypatch):
    server = cluster.serve(worker=False)
    table, follower = Table(server), Follower(server.app)
    move, mover = table.choose(table.mover), table.mover

    async def fail(*_):
        raise RedisAway

    with monkeypatch.context() as patched:
        patched.setattr(server.app.copies, "extend", fail)
        mover.command("play", "entry { version }", **move)
        with pytest.raises(RedisAway):
            server.call(follower.step())
    assert mover.match(table.id)["version"] == 2
    server.call(follower.step())
    assert mover.match(table.id)["version"] == 3
