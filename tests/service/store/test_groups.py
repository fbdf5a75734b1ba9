"""Which appends share a commit."""

import asyncio

import pytest

from service.store import groups
from service.store.groups import Groups


@pytest.fixture
def sizes():
    return []


@pytest.fixture
def queue(sizes):
    async def commit(group):
        sizes.append(len(group))
        return [list(events) for events in group]

    return Groups(commit)


async def together(queue, count):
    outcomes = await asyncio.gather(*(queue.add([number]) for number in range(count)))
    assert outcomes == [[number] for number in range(count)]


def test_a_lone_append_never_waits(queue, sizes, monkeypatch):
    async def one_by_one():
        async with asyncio.timeout(60):
            for _ in range(3):
                await together(queue, 1)

    monkeypatch.setattr(groups, "_GATHERING_SECONDS", 3600)
    asyncio.run(one_by_one())
    assert sizes == [1, 1, 1]


def test_appends_wait_for_as_many_as_came_before(queue, sizes, monkeypatch):
    async def straggling():
        await together(queue, 3)
        waiting = []
        for number in range(3):
            waiting.append(queue.add([number]))
            for _ in range(20):
                await asyncio.sleep(0)
        await asyncio.wait_for(asyncio.gather(*waiting), 60)

    monkeypatch.setattr(groups, "_GATHERING_SECONDS", 3600)
    asyncio.run(straggling())
    assert sizes == [3, 3]


def test_only_the_first_append_after_a_rush_waits(queue, sizes, monkeypatch):
    async def calming():
        await together(queue, 3)
        await together(queue, 1)
        monkeypatch.setattr(groups, "_GATHERING_SECONDS", 3600)
        await asyncio.wait_for(together(queue, 1), 60)

    asyncio.run(calming())
    assert sizes == [3, 1, 1]


@pytest.mark.parametrize(("count", "due"), [(19, [19]), (100, [50, 50]), (600, [256, 256, 88])])
def test_a_long_queue_is_split_once_and_no_group_is_too_large(queue, sizes, count, due):
    asyncio.run(together(queue, count))
    assert sizes == due
