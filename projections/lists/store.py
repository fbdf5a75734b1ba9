"""Cross-match read models, which change only together with the follower's position."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from domain.values.errors import Code, Refusal
from projections.redis.connection import RedisAway
from projections.redis.keyspace import Argument, Keyspace
from projections.redis.marks import Mark
from projections.redis.scripts import Script

FOLLOWER_CHANNEL = "follower"
_LEASE_MILLISECONDS = 2000
_LONGEST_PAUSE_SECONDS = 0.1
_FIELDS_PER_COMMAND = 500

Command = Sequence[Argument]
"""A Redis command on one key, named without its prefix. For PUBLISH, the key is a channel."""


class Progress(NamedTuple):
    generation: str
    followed: Mark
    head: Mark
    """The latest commit that a writer has reported."""
    is_built: bool


_RUN_COMMANDS = """
    local function run_commands(index)
        local replies = {}
        while index <= #args do
            local size, name = tonumber(args[index]), args[index + 1]
            local key, reply = args[index + 2], 0
            if name == 'PUBLISH' then
                redis.pcall(name, root .. key, args[index + 3])
            else
                reply = redis.call(name, prefix .. key, unpack(args, index + 3, index + size))
            end
            replies[#replies + 1] = reply
            index = index + size + 1
        end
        return replies
    end
"""
_LEAD = Script("""
    local holder = redis.call('GET', root .. 'lease')
    if holder and holder ~= args[1] then return end
    redis.call('SET', root .. 'lease', args[1], 'PX', args[2])
    local marks = redis.call('MGET', prefix .. 'followed', prefix .. 'head', prefix .. 'built')
    return {generation, marks[1], marks[2], marks[3]}
""")
_STEP_DOWN = Script("""
    if redis.call('GET', root .. 'lease') == args[1] then redis.call('DEL', root .. 'lease') end
""")
_ADVANCE = Script(
    f"""{_RUN_COMMANDS}
    if generation ~= args[1] or (redis.call('GET', prefix .. 'followed') or '0 ') ~= args[2] then
        return 0
    end
    redis.call('SET', prefix .. 'followed', args[3])
    if args[4] == '1' then redis.call('SET', prefix .. 'built', 1) end
    run_commands(5)
    return 1
""",
    all_or_nothing=True,
)
_RUN = Script(f"""{_RUN_COMMANDS}
    local marks = redis.call('MGET', prefix .. 'followed', prefix .. 'head', prefix .. 'built')
    return {{generation, marks[1], marks[2], marks[3], run_commands(1)}}
""")


class ListStore:
    wait_seconds = 3.0
    """How long a reader waits for the lists, or the index, to catch up."""

    def __init__(self, keyspace: Keyspace) -> None:
        self.keyspace = keyspace

    async def lead(self, follower: str) -> Progress | None:
        """Takes the lease, or gives None while another follower has it.

        The lease only avoids double work: `advance` is what keeps the lists correct.
        """
        found = await self.keyspace.run(_LEAD, follower, _LEASE_MILLISECONDS)
        return None if found is None else _progress(found)

    async def step_down(self, follower: str) -> None:
        await self.keyspace.run(_STEP_DOWN, follower)

    async def advance(
        self, start: Progress, end: Mark, at_log_end: bool, commands: Iterable[Command]
    ) -> bool:
        """Runs all of `commands`, or none if the lists are no longer at `start`."""
        marks = (start.generation, str(start.followed), str(end), int(at_log_end))
        return bool(await self.keyspace.run(_ADVANCE, *marks, *_flat(commands)))

    async def run(self, *commands: Command) -> tuple[Progress, list[Any]]:
        """Runs `commands` atomically on the lists as they are, however far behind."""
        found = await self.keyspace.run(_RUN, *_flat(commands))
        return _progress(found), found[4]

    async def read(self, *commands: Command) -> list[Any]:
        """Waits until the lists include every acknowledged commit, or raises UNAVAILABLE."""
        try:
            async with asyncio.timeout(self.wait_seconds):
                while self.keyspace.is_up and self.keyspace.is_behind:  # noqa: ASYNC110
                    await asyncio.sleep(_LONGEST_PAUSE_SECONDS)
                progress, replies = await self.run(*commands)
                asked, pause = progress, 0.005
                while not progress.is_built or progress.followed.position < asked.head.position:
                    await self.run(("PUBLISH", FOLLOWER_CHANNEL, ""))
                    await asyncio.sleep(pause)
                    pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
                    progress, replies = await self.run(*commands)
                    if progress.generation != asked.generation:
                        asked = progress
                return replies
        except (TimeoutError, RedisAway):
            raise being_rebuilt() from None

    async def fields(self, key: str, names: Sequence[str]) -> list[bytes | None]:
        """Reads any number of a hash's fields."""
        starts = range(0, len(names), _FIELDS_PER_COMMAND)
        replies = await self.read(
            *(("HMGET", key, *names[start : start + _FIELDS_PER_COMMAND]) for start in starts)
        )
        return [value for reply in replies for value in reply]


def being_rebuilt() -> Refusal:
    problem = "This list is being rebuilt. Try again shortly."
    return Refusal(Code.UNAVAILABLE, problem, retry_after=1)


def _progress(found: Sequence[Any]) -> Progress:
    return Progress(found[0].decode(), Mark.parse(found[1]), Mark.parse(found[2]), bool(found[3]))


def _flat(commands: Iterable[Command]) -> list[Argument]:
    return [part for command in commands for part in (len(command), *command)]
