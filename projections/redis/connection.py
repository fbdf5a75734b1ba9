"""A Redis client that fails fast, or its in-process stand-in for embedded mode."""

from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ConnectionError as LostConnection

PATIENCE_SECONDS = 1.5


class RedisAway(Exception):
    """Redis is down, frozen or full. The log can answer instead, except for lists."""


def connect(url: str | None) -> Redis:
    if url is None:
        from fakeredis import FakeAsyncRedis, FakeServer

        return FakeAsyncRedis(server=FakeServer(), protocol=2)
    client: Redis = Redis.from_url(
        url,
        protocol=2,
        socket_timeout=PATIENCE_SECONDS,
        socket_connect_timeout=PATIENCE_SECONDS,
        # This covers commands sent outside `Keyspace`'s pipelines, which are all safe to repeat.
        retry=Retry(NoBackoff(), 1, (LostConnection,)),
    )
    # These override the URL's options, since our raw connections read only RESP2 and bytes.
    client.connection_pool.connection_kwargs.update(protocol=2, decode_responses=False)
    return client
