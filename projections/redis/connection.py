"""A Redis client that fails fast, or its in-process stand-in for embedded mode."""

import inspect
import logging
import re
from typing import Any

from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ConnectionError as LostConnection
from redis.exceptions import ResponseError

PATIENCE_SECONDS = 1.5

logger = logging.getLogger(__name__)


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
    _drop_unknown_options(client.connection_pool)
    return client


def cause_of(error: Exception) -> str:
    """Describes an error for the log, without the failed command, which may hold personal data."""
    if not isinstance(error, ResponseError):
        return str(error) or type(error).__name__
    if command := re.search(r"permissions to run the '([a-z|]+)' command", str(error)):
        return f"the user may not run {command[1].upper()}"
    return type(error).__name__


def _drop_unknown_options(pool: Any) -> None:
    """Removes the URL's unknown options, which would make each new connection fail."""
    kinds = pool.connection_class.__mro__
    known = {name for kind in kinds for name in inspect.signature(kind.__init__).parameters}
    is_encrypted = "ssl_ca_certs" in known
    for name in sorted(pool.connection_kwargs.keys() - known):
        if name.lower().startswith(("ssl", "tls")) and not is_encrypted:
            # The option is kept so that connecting fails, and no password is sent unencrypted.
            logger.warning("The Redis URL has the option %r, but TLS needs rediss://.", name)
        else:
            logger.warning("The Redis URL has the unknown option %r, which is ignored.", name)
            del pool.connection_kwargs[name]
