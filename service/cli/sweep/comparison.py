"""Compares Redis with the log. Redis is read first, so a sound copy is never ahead of the log."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from eventsourcing.persistence import StoredEvent
from redis.exceptions import RedisError

from domain.audit import Finding, Flaw
from domain.editions.content import decode_edition
from domain.game.catalogue import Catalogue
from domain.match.aggregate import Match, blank_outline, replay
from domain.match.chain import match_stream
from projections.copies.snapshots import read_snapshot
from projections.copies.streams import Copy, StreamCopies
from projections.copies.texts import TextCopies
from projections.lists.store import ListStore
from projections.redis.connection import RedisAway
from projections.redis.keyspace import Keyspace
from service.matches.archive import Evidence
from service.store.database import PATIENCE_SECONDS
from service.store.log import Log
from service.store.rows.text_rows import TextRow

T = TypeVar("T")

_MOST_SUSPECTS = 10_000
_LOOK_AGAIN_SECONDS = 0.25
_REMEDY = "Find out why; `fairtable rebuild` then starts Redis afresh."


@dataclass
class Comparison:
    log: Log
    catalogue: Catalogue
    keyspace: Keyspace
    copies: StreamCopies
    text_copies: TextCopies
    lists: ListStore

    def __post_init__(self) -> None:
        self._suspects: dict[str, int] = {}
        self.is_complete = True
        """False once Redis has failed to answer."""

    async def held(self, stream: str) -> Copy | None:
        """All that Redis would serve of one stream."""
        copies = self.copies
        if (states := await self._asked(copies.events(stream))) is None:
            return None
        latest = await self._asked(copies.latest(stream))
        return Copy(latest.snapshot if latest else None, states)

    def events(self, stream: str, held: Copy, logged: Sequence[StoredEvent]) -> Iterator[Finding]:
        for version, state in enumerate(held.states, 1):
            if version > len(logged):
                yield _differs(version, f"Redis holds version {version}, which the log lacks.")
                return
            if state != logged[version - 1].state:
                yield _differs(version, f"Redis and the log differ from version {version} on.")
                return
        if len(held.states) < len(logged) and len(self._suspects) < _MOST_SUSPECTS:
            self._suspects[stream] = len(logged)

    def snapshot(self, snapshot: bytes, sound: Evidence) -> Iterator[Finding]:
        blank = blank_outline(sound.links[0])
        game = self.catalogue.at_version(blank.opened.game_id, blank.opened.rules_version)
        edition = decode_edition(game, sound.editions[blank.opened.edition_hash])
        try:
            held = read_snapshot(snapshot).match(game, edition)
        except ValueError:
            yield _differs(None, "Redis holds a state of the match that can't be read.")
            return
        steps = replay(Match.of(game, edition, blank), sound.links[: held.version])
        if not any((m.outline, m.state) == (held.outline, held.state) for _, m in steps):
            yield _differs(held.version, "Redis holds a state that the entries don't lead to.")

    async def text(self, row: TextRow) -> AsyncIterator[Finding]:
        # An erasure marker is no fault: the author may have been erased since the row was read.
        if await self._asked(self.text_copies.words(row.digest)) not in (None, "", row.words):
            yield _differs(None, f"Redis holds other words for the text {row.digest}.")

    async def copied_matches(self) -> AsyncIterator[str]:
        """The ids of all matches in Redis, whether or not the log knows them."""
        keyspace = self.keyspace
        prefix = f"{keyspace.root}{keyspace.generation}:{match_stream('')}"
        try:
            async for key in keyspace.redis.scan_iter(f"{prefix}*", 1000, "hash"):
                yield key.decode(errors="replace").removeprefix(prefix)
        except (RedisError, OSError):
            self.is_complete = False

    async def left_behind(self) -> AsyncIterator[tuple[str, Finding]]:
        """Whether Redis's copy still lags after the follower has passed the stream's last event."""
        if not self._suspects:
            return
        position = await self.log.last_position()
        generation = self.keyspace.generation
        # Wait as long as a process that is filling a copy may need to check the log's end again.
        for _ in range(int(PATIENCE_SECONDS / _LOOK_AGAIN_SECONDS) + 1):
            await asyncio.sleep(_LOOK_AGAIN_SECONDS)
            asked = await self._asked(self.lists.run())
            behind = await self._asked(self.copies.behind(self._suspects)) or []
            self._suspects = {stream: self._suspects[stream] for stream in behind}
            if not self._suspects:
                return
        if asked and asked[0].generation == generation and asked[0].followed.position >= position:
            for stream, version in self._suspects.items():
                yield stream, _differs(version, f"Redis stops short of version {version}.")

    async def _asked(self, question: Awaitable[T]) -> T | None:
        try:
            return await question
        except RedisAway:
            self.is_complete = False
            return None


def _differs(version: int | None, problem: str) -> Finding:
    return Flaw.REDIS_DIFFERS.at(version, f"{problem} {_REMEDY}")
