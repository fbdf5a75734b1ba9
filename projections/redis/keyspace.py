"""The way into Redis: scripts that work on the current generation of keys, sent in pipelines.

A key is `fairtable:<format>:<deployment>:<generation>:<name>`. When Redis is found to disagree
with the log, a new generation starts empty, and nothing of the old one is read again.
"""

import asyncio
import hashlib
import logging
import math
import secrets
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any

from hiredis import pack_command
from redis.asyncio import Redis
from redis.exceptions import ConnectionError as LostConnection
from redis.exceptions import NoScriptError, RedisError, ResponseError

from domain.values.errors import Refusal
from projections.redis.marks import Mark

KEY_FORMAT = 1
PATIENCE_SECONDS = 1.5
_WATCH_SECONDS = 0.5
_CALLS_A_SECOND = 1000  # Far fewer than any Redis manages: more time for a long pipeline.

logger = logging.getLogger(__name__)

Argument = str | bytes | int | float


class RedisAway(Exception):
    """Redis is down, frozen or full. The log can answer instead, except for lists."""


class Script:
    """Lua that sees `root`, `generation`, `prefix` and its arguments in `args`."""

    def __init__(self, body: str) -> None:
        self.source = f"""
            local root = ARGV[1]
            local generation = redis.call('GET', root .. 'generation')
            if not generation then
                generation = ARGV[2]
                redis.call('SET', root .. 'generation', generation)
            end
            local prefix = root .. generation .. ':'
            local args = {{}}
            for index = 3, #ARGV do args[index - 2] = ARGV[index] end
            local function body() {body} end
            local result = body()
            return {{generation, result}}
        """
        self.sha = hashlib.sha1(self.source.encode(), usedforsecurity=False).hexdigest()


# It writes, because a full Redis still answers reads, with data that nobody can update.
_PROBE = Script("redis.call('SET', prefix .. 'probe', 1, 'EX', 10) return 1")
_FOLLOWED = Script("return redis.call('GET', prefix .. 'followed')")
_RETIRE = Script("""
    if generation == args[1] then
        redis.call('SET', root .. 'generation', ARGV[2])
        redis.call('SADD', root .. 'retired', generation)
        generation = ARGV[2]
    end
    return 1
""")

_Call = tuple[Script, Sequence[Argument], asyncio.Future[Any]]


class Keyspace:
    def __init__(self, redis: Redis, deployment: str) -> None:
        self.redis = redis
        self.root = f"fairtable:{KEY_FORMAT}:{deployment}:"
        self.generation = ""
        self.is_up = True
        self.is_behind = False
        """From a failure until the follower has passed all that was committed meanwhile."""
        self.log_position: Callable[[], Awaitable[int]] | None = None
        self._missed_until: int | None = None
        self.on_new_generation: list[Callable[[], None]] = []
        self._ended: deque[str] = deque(maxlen=64)
        self._queue: list[_Call] = []
        self._sending: asyncio.Task[None] | None = None

    async def run(self, script: Script, *arguments: Argument) -> Any:
        """Raises `RedisAway`, and at once while Redis is known to be away."""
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

    async def probe(self) -> None:
        """Notices whether Redis has gone, come back or started a new generation."""
        try:
            await self._enqueue(_PROBE, ())
        except RedisAway:
            return
        if not self.is_up:
            logger.info("Redis is back.")
            self._missed_until = None
        self.is_up = True

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            await self.probe()
            with suppress(RedisAway, Refusal):
                await self._notice_repairs()

    async def sweep(self) -> None:
        """Deletes the keys of retired generations."""
        redis: Any = self.redis
        try:
            for generation in await redis.smembers(self.root + "retired"):
                cursor = None
                while cursor != 0:
                    pattern = f"{self.root}{generation.decode()}:*"
                    cursor, keys = await redis.scan(cursor or 0, match=pattern, count=1000)
                    if keys:
                        await redis.unlink(*keys)
                await redis.srem(self.root + "retired", generation)
        except (RedisError, OSError) as error:
            raise RedisAway from error

    async def close(self) -> None:
        if self._sending is not None:
            await self._sending
        await self.redis.aclose()

    async def _notice_repairs(self) -> None:
        if self.is_up and self.is_behind and self.log_position is not None:
            if self._missed_until is None:
                self._missed_until = await self.log_position()
            followed = Mark.parse(await self.run(_FOLLOWED))
            if self.is_up and followed.position >= self._missed_until:
                self.is_behind = False

    def _enqueue(self, script: Script, arguments: Sequence[Argument]) -> asyncio.Future[Any]:
        done = asyncio.get_running_loop().create_future()
        self._queue.append((script, arguments, done))
        if self._sending is None:
            self._sending = asyncio.create_task(self._send_queue())
        return done

    async def _send_queue(self) -> None:
        """Whatever queues up during one round trip goes into the next."""
        try:
            while self._queue:
                calls, self._queue = self._queue, []
                try:
                    replies = await self._send(calls)
                except Exception as error:
                    calls, self._queue = calls + self._queue, []
                    replies = [error] * len(calls)
                for (_, _, done), reply in zip(calls, replies, strict=True):
                    self._settle(done, reply)
        finally:
            self._sending = None

    async def _send(self, calls: Sequence[_Call]) -> list[Any]:
        try:
            replies = await self._pipeline(calls)
        except LostConnection:  # Once more on a fresh one, which is safe: scripts are idempotent.
            replies = await self._pipeline(calls)
        unknown = [at for at, reply in enumerate(replies) if isinstance(reply, NoScriptError)]
        if unknown:
            for script in {calls[at][0] for at in unknown}:
                await self.redis.script_load(script.source)
            for at, reply in zip(
                unknown, await self._pipeline([calls[at] for at in unknown]), strict=True
            ):
                replies[at] = reply
        return replies

    async def _pipeline(self, calls: Sequence[_Call]) -> list[Any]:
        """On a bare connection, since redis-py's own pipeline costs more than a move's rules."""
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
            await connection.disconnect(nowait=True)  # Replies may be left on it.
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
            done.set_exception(RedisAway())

    def _note_failure(self, error: Exception) -> None:
        if self.is_up:
            # A refused command's text may quote its arguments, which can be personal.
            is_telling = str(error) and not isinstance(error, ResponseError)
            cause = error if is_telling else type(error).__name__
            logger.warning("Redis is away (%s). Matches are served from the log.", cause)
        self.is_up, self.is_behind = False, True

    def _adopt(self, generation: str) -> bool:
        """False for a generation that had ended, and is back because Redis loaded a snapshot."""
        if generation == self.generation:
            return True
        if generation in self._ended:
            self._enqueue(_RETIRE, (generation,)).add_done_callback(asyncio.Future.exception)
            return False
        known, self.generation = self.generation, generation
        if known:
            self._ended.append(known)
            self.is_behind = False  # It holds no old copies.
            for listener in self.on_new_generation:
                listener()
        return True


async def _reply(connection: Any) -> Any:
    try:
        return await connection.read_response(timeout=math.inf)
    except ResponseError as error:
        return error
