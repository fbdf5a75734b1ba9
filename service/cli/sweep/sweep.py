"""Goes through the store one stream at a time, so that its size costs no memory."""

from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from dataclasses import dataclass

from eventsourcing.persistence import StoredEvent

from domain.audit import Finding, Flaw
from domain.match.chain import match_stream
from domain.streams.match_companions import seed_stream
from domain.streams.player import player_stream
from domain.streams.topics import decode_event
from domain.values.errors import Code, Refusal
from service.cli.sweep.comparison import Comparison
from service.store.heads import Heads
from service.store.log import Log
from service.store.rows.text_rows import TextRows
from service.usecases.proof.auditing import Auditing

Found = tuple[str, Finding]
"""A finding, after the name of its stream."""
_Advance = Callable[[int], object]
"""Is told how many more events, or chosen matches, have been checked."""


_FOUND_IN_THEIR_OWN_STREAMS = (Flaw.EVENT_DAMAGED, Flaw.TEXT_CHANGED)


@dataclass
class Sweep:
    log: Log
    heads: Heads
    text_rows: TextRows
    auditing: Auditing
    redis: Comparison

    def __post_init__(self) -> None:
        self.matches = 0

    async def whole_store(self, advance: _Advance) -> AsyncIterator[Found]:
        async for head in self.heads.starting_with(""):
            is_match = head.stream == match_stream(head.id)
            # A seed commits with entry 1, so one without entries is a match that was removed.
            is_orphan = head.stream == seed_stream(head.id) and await self._is_empty(head.id)
            if is_match or is_orphan:
                for finding in await self._match(head.id):
                    if finding.code not in _FOUND_IN_THEIR_OWN_STREAMS:
                        yield match_stream(head.id), finding
            else:
                for finding in await self._other(head.stream):
                    yield head.stream, finding
            advance(head.version)
        async for match_id in self.redis.copied_matches():
            if await self._is_empty(match_id) and not await self.log.stored(seed_stream(match_id)):
                for finding in await self._other(match_stream(match_id)):
                    yield match_stream(match_id), finding
        async for found in self._texts():
            yield found
        async for found in self.redis.left_behind():
            yield found

    async def chosen(self, match_ids: Sequence[str], advance: _Advance) -> AsyncIterator[Found]:
        for match_id in match_ids:
            if await self._is_unknown(match_id):
                raise Refusal(Code.NOT_FOUND, f"There is no match {match_id}. Check the id.")
        for match_id in match_ids:
            for finding in await self._match(match_id):
                yield match_stream(match_id), finding
            advance(1)
        async for found in self.redis.left_behind():
            yield found

    async def _match(self, match_id: str) -> list[Finding]:
        stream = match_stream(match_id)
        held = await self.redis.held(stream)
        audit, evidence = await self.auditing.examine(match_id, reaches=1)
        self.matches += 1
        findings = [*audit.findings]
        if held is not None:
            findings += self.redis.events(stream, held, await self.log.stored(stream))
            if held.snapshot is not None and not findings:
                findings += self.redis.snapshot(held.snapshot, evidence)
        return findings

    async def _other(self, stream: str) -> list[Finding]:
        held, stored = await self.redis.held(stream), await self.log.stored(stream)
        unlike = self.redis.events(stream, held, stored) if held else ()
        return [*_damage_in(stream, stored), *unlike]

    async def _texts(self) -> AsyncIterator[Found]:
        async for row in self.text_rows.rows():
            owner = player_stream(row.owner)
            if not row.fits_digest:
                problem = f"The words of the text {row.digest} are not those that were written."
                yield owner, Flaw.TEXT_CHANGED.at(None, problem)
            else:
                async for finding in self.redis.text(row):
                    yield owner, finding

    async def _is_empty(self, match_id: str) -> bool:
        stream = match_stream(match_id)
        log = self.log
        return not await log.stored(stream, until=1) and not await log.stored(stream)

    async def _is_unknown(self, match_id: str) -> bool:
        if await self.log.stored(seed_stream(match_id)):
            return False
        return await self._is_empty(match_id) and not await self.redis.held(match_stream(match_id))


def _damage_in(stream: str, stored: Sequence[StoredEvent]) -> Iterator[Finding]:
    """Reports the first damaged event. These streams have no chain, so it can't find fraud."""
    for version, row in enumerate(stored, 1):
        try:
            event = decode_event(row.state)
            is_sound = (event.stream, event.version) == (stream, version)
        except (ValueError, RecursionError):
            is_sound = False
        if not is_sound:
            yield Flaw.EVENT_DAMAGED.at(version, f"Event {version} is missing or can't be read.")
            return
