import asyncio
from random import Random

import pytest

from projections.copies.streams import Diverged, StreamCopies
from projections.redis.connection import connect
from projections.redis.keyspace import Keyspace
from projections.redis.marks import Mark


def random_group(rng, tops, position):
    """Mostly each stream's next entry, but also gaps, repeats and entries of another history."""
    group = []
    for offset in range(rng.randrange(1, 8)):
        stream = rng.choice([*tops])
        version = max(tops[stream] + rng.choice([1] * 8 + [2, 0, -1]), 1)
        tops[stream] = max(tops[stream], version)
        state = b"%d %d" % (version, rng.random() < 0.1)
        group.append((stream, version, [state], b"at %d" % version, Mark(position + offset, "x")))
    return rng.sample(group, len(group))


async def held(keyspace):
    redis, prefix = keyspace.redis, f"{keyspace.root}{keyspace.generation}:"
    copies = {
        name: (await redis.hgetall(prefix + name), await redis.ttl(prefix + name) > 0)
        for name in "abcdefgh"
    }
    return copies, await redis.get(prefix + "head")


@pytest.mark.parametrize("is_embedded", [False, True], ids=["redis", "embedded"])
def test_a_group_of_moves_leaves_what_one_at_a_time_would(redis, is_embedded):
    async def compare(seed):
        url = None if is_embedded else redis.url
        together, singly = (Keyspace(connect(url), f"{name}{seed}") for name in ("ours", "stock"))
        rng, tops = Random(seed), dict.fromkeys("abcdefgh", 0)
        for position in range(10, 200, 10):
            # The entries of one stream never share a group, since each is decided on the last.
            group = {move[0]: move for move in random_group(rng, tops, position)}.values()
            extend, put = StreamCopies(together, 600).extend, StreamCopies(singly, 600)._put
            ours = await asyncio.gather(*(extend(*move) for move in group), return_exceptions=True)
            for (stream, *entry, mark), outcome in zip(group, ours, strict=True):
                try:
                    assert await put(stream, "", *entry, str(mark)) is outcome
                except Diverged:
                    assert isinstance(outcome, Diverged)
            assert await held(together) == await held(singly)
        await together.close()
        await singly.close()

    for seed in range(5):
        asyncio.run(compare(seed))
