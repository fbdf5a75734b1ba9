"""A Redis client that fails fast, or its in-process stand-in for embedded mode."""

from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ConnectionError as LostConnection

from projections.redis.keyspace import PATIENCE_SECONDS


def connect(url: str | None) -> Redis:
    if url is None:
        from fakeredis import FakeAsyncRedis, FakeServer

        return FakeAsyncRedis(server=FakeServer(), protocol=2)
    client: Redis = Redis.from_url(
        url,
        protocol=2,
        socket_timeout=PATIENCE_SECONDS,
        socket_connect_timeout=PATIENCE_SECONDS,
        # For commands outside `Keyspace`'s pipelines. Each is safe to repeat.
        retry=Retry(NoBackoff(), 1, (LostConnection,)),
    )
    # A URL's own options would win, and bare connections read neither pushes nor decoded text.
    client.connection_pool.connection_kwargs.update(protocol=2, decode_responses=False)
    return client
