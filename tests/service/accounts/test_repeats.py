"""A request that finds its work done must have found it in the log, and durable."""

import pytest

from service.store.database import DatabaseUnavailable
from service.store.streams import Streams
from tests.harness import refused
from tests.service.accounts.studio import me, mutate


@pytest.mark.parametrize(
    ("field", "given"), [("banPlayer", {"reason": "Rude"}), ("resetName", {"name": "Ada"})]
)
def test_a_repeat_is_not_acknowledged_while_the_standby_is_away(studio, monkeypatch, field, given):
    async def standby_away():
        raise DatabaseUnavailable

    guest = studio.one.guest()
    mutate(studio.admin, field, id=guest.id, **given)
    monkeypatch.setattr(studio.one.app[Streams], "confirm_durable", standby_away)
    with refused("UNAVAILABLE"):
        mutate(studio.admin, field, id=guest.id, **given)


def test_a_ban_holds_though_redis_has_not_heard_that_the_same_one_was_lifted(cluster, monkeypatch):
    async def skip(*_):
        pass

    server = cluster.serve(worker=False)
    admin, guest = server.with_role("admin"), server.guest()
    mutate(admin, "banPlayer", id=guest.id, reason="Rude")
    with monkeypatch.context() as patch:
        patch.setattr(server.app[Streams], "project", skip)
        mutate(admin, "unbanPlayer", id=guest.id)
    rows = len(cluster.sql("SELECT 1 FROM stored_events"))
    mutate(admin, "banPlayer", id=guest.id, reason="Rude")
    assert len(cluster.sql("SELECT 1 FROM stored_events")) == rows + 1
    with refused("FORBIDDEN"):
        me(guest)
