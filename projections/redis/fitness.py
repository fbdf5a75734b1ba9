"""Finds the ways in which a Redis is set up wrongly for the service, so that each can be named."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from redis.exceptions import NoPermissionError, RedisError, ResponseError

from projections.redis.connection import RedisAway
from projections.redis.keyspace import Keyspace

# Each command is tried on a throwaway string key, so most end in a harmless WRONGTYPE.
_TRIALS = """
    SET KEY 1 EX 10, GET KEY, MGET KEY, EXISTS KEY, EXPIRE KEY 10, PTTL KEY,
    HSET KEY a 1, HGET KEY a, HMGET KEY a, HEXISTS KEY a, HSETNX KEY a 1, HDEL KEY a,
    RPUSH KEY a, LRANGE KEY 0 0, LTRIM KEY 0 0,
    SADD KEY a, SREM KEY a, SMEMBERS KEY, SISMEMBER KEY a,
    ZADD KEY 1 a, ZREM KEY a, ZRANK KEY a, ZCOUNT KEY 0 0, ZRANGE KEY 0 0, ZREVRANGE KEY 0 0,
    ZRANGEBYSCORE KEY 0 0, ZREVRANGEBYSCORE KEY 0 0, ZREMRANGEBYSCORE KEY 0 0, ZSCORE KEY a,
    SCAN 0 COUNT 1, UNLINK KEY, DEL KEY, EVALSHA none 0, SCRIPT LOAD return, PING
"""
_SIGNAL_TRIALS = "PUBLISH KEY a, UNSUBSCRIBE KEY, SUBSCRIBE KEY"


async def misconfigurations(keyspace: Keyspace) -> list[str]:
    """Describes each way in which Redis is set up wrongly. Raises `RedisAway`."""
    pool: Any = keyspace.redis.connection_pool
    connection = pool.make_connection()
    try:
        return [
            *[problem async for problem in _wrong_settings(connection)],
            *[problem async for problem in _missing_permissions(connection, keyspace.root)],
        ]
    except (RedisError, OSError) as error:
        raise RedisAway from error
    finally:
        await connection.disconnect(nowait=True)


async def _wrong_settings(connection: Any) -> AsyncIterator[str]:
    try:
        lines = (await _ask(connection, "INFO")).decode(errors="replace").splitlines()
    except ResponseError:
        yield "Redis refuses INFO, so its eviction policy and cluster mode were not checked."
        return
    facts = dict(line.split(":", 1) for line in lines if ":" in line)
    if (policy := facts.get("maxmemory_policy", "")).startswith("allkeys-"):
        yield (
            f"Redis's maxmemory-policy is {policy}, which can evict lists and the workers' agenda. "
            "Set it to noeviction or a volatile-* policy."
        )
    if facts.get("cluster_enabled") == "1":
        yield "Redis runs in cluster mode, which is not supported. Use a single primary."


async def _missing_permissions(connection: Any, root: str) -> AsyncIterator[str]:
    key = root + "permissions"
    if refused := await _refused(connection, _TRIALS, key):
        yield (
            f"The Redis user may not run {', '.join(refused)} on the keys fairtable:*, so lists, "
            "bots and clocks may stop. Grant those commands, and ~fairtable:*."
        )
    if refused := await _refused(connection, _SIGNAL_TRIALS, key):
        yield (
            f"The Redis user may not run {', '.join(refused)} on the channels fairtable:*, so "
            "updates from other processes come up to 2 s late. Grant +@pubsub and &fairtable:*."
        )


async def _refused(connection: Any, trials: str, key: str) -> list[str]:
    refused = []
    for name, *arguments in map(str.split, trials.split(",")):
        with suppress(ResponseError):
            try:
                await _ask(connection, name, *(key if a == "KEY" else a for a in arguments))
            except NoPermissionError:
                refused.append(name)
    return refused


async def _ask(connection: Any, *command: str) -> Any:
    await connection.send_command(*command)
    return await connection.read_response(disconnect_on_error=False)
