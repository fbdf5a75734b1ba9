"""The way into Redis: scripts that work on the current generation of keys, sent in pipelines.

A key is `fairtable:<format>:<deployment>:<generation>:<name>`. When Redis is found to disagree
with the log, a new generation starts empty, and nothing of the old one is read again.
"""

import asyncio
import logging
import math
import secrets
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from fairtable_proofs.values import FIRST_FORMAT, NEWEST_FORMAT
from hiredis import pack_command
from redis.asyncio import Redis
from redis.exceptions import AuthenticationError, NoScriptError, RedisError, ResponseError
from redis.exceptions import ConnectionError as LostConnection

from domain.values.errors import Code, Refusal
from projections.redis.connection import PATIENCE_SECONDS, RedisAway, cause_of
from projections.redis.scripts import Script

_CALLS_A_SECOND = 1000  # A low estimate, which gives a long pipeline more time.

logger = logging.getLogger(__name__)

Argument = str | bytes | int | float

# The probe writes, because a full Redis still answers reads, but with data that goes stale.
_PROBE = Script("redis.call('SET', prefix .. 'probe', 1, 'EX', 10) return 1")
_RETIRE = Script("""
    if generation == args[1] then
        redis.call('SET', root .. 'generation', ARGV[2])
        redis.call('SADD', root .. 'retired', generation)
        generation = ARGV[2]
    end
    return 1
""")


class _Call(NamedTuple):
    script: Script
    arguments: list[Argument]
    callers: list[asyncio.Future[Any]]


class Keyspace:
    def __init__(self, redis: Redis, deployment: str) -> None:
        self.redis = redis
        self._deployment = deployment
        self.root = self._root_of(NEWEST_FORMAT)
        self.generation = ""
        self.is_up = True
        self.is_behind = False
        """Whether Redis may lack commits that were made while it was away."""
        self.recoveries = 0
        """How often Redis has come back."""
        self.reconnections = 0
        """How often another node may have taken over, whether or not Redis seemed away."""
        self._generation_ended = asyncio.Event()
        self._ended: deque[str] = deque(maxlen=64)
        self._queue: list[_Call] = []
        self._sending: asyncio.Task[None] | None = None

    async def run(self, script: Script, *arguments: Argument) -> Any:
        """Runs a script. Raises `RedisAway`, without trying if Redis is known to be down."""
        if not self.is_up:
            raise RedisAway
        return await self._enqueue(script, arguments)

    async def read(self, script: Script, *arguments: Argument) -> Any:
        """Like `run`, for an answer that must not be older than an acknowledged commit."""
        if self.is_behind:
            raise RedisAway
        return await self.run(script, *arguments)

    async def retire(self, generation: str) -> None:
        """Starts a new generation, unless someone has already replaced that one."""
        await self.run(_RETIRE, generation)

    async def open(self) -> None:
        """The first probe. A Redis that is away may come back, but a password stays wrong."""
        try:
            await self._enqueue(_PROBE, ())
        except RedisAway as away:
            if isinstance(away.__cause__, AuthenticationError):
                problem = "Redis refused the user or the password in FAIRTABLE_REDIS_URL."
                raise Refusal(Code.BAD_INPUT, problem) from None

    async def probe(self) -> None:
        """Notices whether Redis has gone, come back or started a new generation."""
        try:
            await self._enqueue(_PROBE, ())
        except RedisAway:
            await self._drop_idle_connections()
            return
        if not self.is_up:
            # Drop them again, since a connection that was busy during the outage was passed over.
            await self._drop_idle_connections()
            logger.info("Redis is back.")
            self.recoveries += 1
            self.reconnections += 1
        self.is_up = True

    def note_repaired(self, recovery: int) -> None:
        """Reads may use Redis again, unless it has failed once more since that recovery."""
        if self.is_up and recovery == self.recoveries:
            self.is_behind = False

    async def next_generation(self) -> None:
        """Waits until the current generation has ended."""
        await self._generation_ended.wait()

    async def sweep(self) -> None:
        """Deletes the keys of retired generations. Raises `RedisAway`."""
        redis: Any = self.redis
        with _as_redis_away():
            for generation in await redis.smembers(self.root + "retired"):
                await self._delete_under(f"{self.root}{generation.decode()}:")
                await redis.srem(self.root + "retired", generation)

    async def sweep_older_formats(self) -> bool:
        """Deletes the keys of earlier releases, and says if there were any. Raises `RedisAway`."""
        found = False
        with _as_redis_away():
            for root in map(self._root_of, range(FIRST_FORMAT, NEWEST_FORMAT)):
                # Replacing the generation stops an older process from serving its copies at once.
                # That key is deleted last, so that a sweep which is cut short is done again.
                marker = root + "generation"
                if await self.redis.set(marker, secrets.token_hex(4), xx=True):
                    await self._delete_under(root, sparing=marker)
                    await self.redis.unlink(marker)
                    found = True
        return found

    async def close(self) -> None:
        if self._sending is not None:
            await self._sending
        await self.redis.aclose()

    async def _drop_idle_connections(self) -> None:
        """After a failover, only a new connection reaches the new primary behind the address."""
        with suppress(RedisError, OSError):
            await self.redis.connection_pool.disconnect(inuse_connections=False)

    async def _delete_under(self, prefix: str, sparing: str = "") -> None:
        cursor = None
        while cursor != 0:
            cursor, keys = await self.redis.scan(cursor or 0, match=prefix + "*", count=1000)
            if doomed := {*keys} - {sparing.encode()}:
                await self.redis.unlink(*doomed)

    def _root_of(self, key_format: int) -> str:
        return f"fairtable:{key_format}:{self._deployment}:"

    def _enqueue(self, script: Script, arguments: Sequence[Argument]) -> asyncio.Future[Any]:
        done = asyncio.get_running_loop().create_future()
        if not (script.is_shared and self._queue and self._queue[-1].script is script):
            self._queue.append(_Call(script, [], []))
        self._queue[-1].arguments.extend(arguments)
        self._queue[-1].callers.append(done)
        if self._sending is None:
            self._sending = asyncio.create_task(self._send_queue())
        return done

    async def _send_queue(self) -> None:
        """Calls that queue up during one round trip are sent together in the next."""
        try:
            while self._queue:
                calls, self._queue = self._queue, []
                try:
                    replies = await self._send(calls)
                except Exception as error:
                    calls, self._queue = calls + self._queue, []
                    replies = [error] * len(calls)
                for call, reply in zip(calls, replies, strict=True):
                    for done in call.callers:
                        self._settle(done, reply)
        finally:
            self._sending = None

    async def _send(self, calls: Sequence[_Call]) -> list[Any]:
        try:
            replies = await self._pipeline(calls)
        except LostConnection:  # Every script is safe to repeat, so try a new connection.
            # After a failover, this error may be the only sign that the old node was demoted.
            await self._drop_idle_connections()
            replies = await self._pipeline(calls)
            self.reconnections += 1
        unknown = [at for at, reply in enumerate(replies) if isinstance(reply, NoScriptError)]
        if unknown:
            for script in {calls[at].script for at in unknown}:
                await self.redis.script_load(script.source)
            again = await self._pipeline([calls[at] for at in unknown])
            for at, reply in zip(unknown, again, strict=True):
                replies[at] = reply
        return replies

    async def _pipeline(self, calls: Sequence[_Call]) -> list[Any]:
        """Sends the calls in one round trip.

        It uses a raw connection, since redis-py's own pipeline costs more than a move's rules.
        """
        spare = secrets.token_hex(4)
        commands: list[Any] = [
            ("EVALSHA", script.sha, 0, self.root, f"{spare}{number:x}", *arguments)
            for number, (script, arguments, _) in enumerate(calls)
        ]
        pool: Any = self.redis.connection_pool
        connection = await pool.get_connection()
        try:
            async with asyncio.timeout(PATIENCE_SECONDS + len(calls) / _CALLS_A_SECOND):
                await connection.send_packed_command([b"".join(map(pack_command, commands))])
                return [await _reply(connection) for _ in calls]
        except BaseException:
            await connection.disconnect(nowait=True)  # Unread replies may be left on it.
            raise
        finally:
            await pool.release(connection)

    def _settle(self, done: asyncio.Future[Any], reply: Any) -> None:
        if isinstance(reply, Exception):
            self._note_failure(reply)
        elif self._adopt(reply[0].decode()):
            if not done.done():
                done.set_result(reply[1] if len(reply) > 1 else None)
            return
        if not done.done():
            away = RedisAway()
            away.__cause__ = reply if isinstance(reply, AuthenticationError) else None
            done.set_exception(away)

    def _note_failure(self, error: Exception) -> None:
        if self.is_up:
            cause = cause_of(error)
            logger.warning("Redis is away (%s). Matches are served from the log.", cause)
        self.is_up, self.is_behind = False, True

    def _adopt(self, generation: str) -> bool:
        """Takes on the generation of a reply.

        Gives False for one that had ended, and is back only because Redis loaded an old snapshot.
        """
        if generation == self.generation:
            return True
        if generation in self._ended:
            self._enqueue(_RETIRE, (generation,)).add_done_callback(asyncio.Future.exception)
            return False
        known, self.generation = self.generation, generation
        if known:
            self._ended.append(known)
            self.is_behind = False  # A new generation holds no stale copies.
            self._generation_ended.set()
            self._generation_ended = asyncio.Event()
        return True


@contextmanager
def _as_redis_away() -> Iterator[None]:
    try:
        yield
    except (RedisError, OSError) as error:
        raise RedisAway from error


async def _reply(connection: Any) -> Any:
    try:
        return await connection.read_response(timeout=math.inf)
    except ResponseError as error:
        return error
