"""Polling slows down while nothing is committed, and no job is the later for it."""

import asyncio

import pytest

from projections.redis.keyspace import Keyspace
from service.store import lull
from service.store.lull import Lull, until_tick
from tests.harness import eventually
from tests.harness.company import two_replicas

HOUR = 3600


@pytest.fixture(scope="module")
def replicas(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lull, "_QUIET_SECONDS", 0.05)
        with two_replicas(request, tmp_path_factory.mktemp("lull")) as replicas:
            yield replicas


def test_a_commit_wakes_a_resting_job_in_another_process(replicas, monkeypatch):
    one, other = replicas[:2]
    monkeypatch.setattr(lull, "until_tick", lambda _: HOUR)  # So only a signal can wake anything.
    resting, hurry = other.app[Lull], asyncio.Event()

    async def rest():
        while not resting.is_on:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        committing = asyncio.create_task(asyncio.to_thread(one.guest))
        await resting.pause(hurry, 0)
        await committing

    other.call(rest())
    assert hurry.is_set()


def test_a_lull_does_not_put_off_what_is_due(replicas):
    resting = replicas.one.app[Lull]
    eventually(lambda: resting.is_on)
    assert replicas.one.call(resting.pause(asyncio.Event(), HOUR, HOUR, at_most=0.01)) is None


def test_there_is_no_lull_while_signals_cannot_arrive(replicas):
    resting, keyspace = replicas.one.app[Lull], replicas.one.app[Keyspace]
    eventually(lambda: resting.is_on)

    async def is_on_without_redis():
        keyspace.is_up = False
        try:
            return resting.is_on
        finally:
            keyspace.is_up = True

    assert not replicas.one.call(is_on_without_redis())


@pytest.mark.parametrize(("now", "left"), [(10.1, 0.4), (10.5, 0.5), (10.499, 0.501)])
def test_a_timer_that_fires_a_little_early_waits_for_the_next_tick(monkeypatch, now, left):
    monkeypatch.setattr(lull, "time", type("Time", (), {"monotonic": lambda: now}))
    assert until_tick(0.5) == pytest.approx(left)
