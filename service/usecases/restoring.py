"""Owning up to a restore from a backup, so that it does not look like fraud."""

from collections.abc import AsyncIterator
from datetime import datetime
from typing import NamedTuple

from domain.match.aggregate import DamagedLog, blank_outline
from domain.match.chain import match_stream
from domain.match.commands import Abandon, AbandonReason
from domain.record.building import ended
from domain.streams.restores import RESTORES_STREAM, RestoreLogged
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from projections.redis.keyspace import RedisAway
from service.app import App
from service.matches.loader import damaged, read_links
from service.matches.writer import Order
from service.store.heads import Head, stream_heads


class Unfinished(NamedTuple):
    match_id: str
    refusal: Refusal | None = None
    """Why it could not be abandoned."""


async def log_restore(app: App, backup_time: datetime | None) -> None:
    """Redis starts afresh first, since it may hold the lost future."""
    if backup_time is not None and backup_time > app.now():
        raise Refusal(Code.BAD_INPUT, "The backup's time is in the future. Check its time zone.")
    try:
        await app.keyspace.retire(app.keyspace.generation)
    except RedisAway:
        problem = "Can't reach Redis, so nothing was done. Check FAIRTABLE_REDIS_URL."
        raise Refusal(Code.UNAVAILABLE, problem) from None

    at = app.now()

    async def decide(events: list[Event]) -> Event:
        version = len(events) + 1
        return RestoreLogged(
            stream=RESTORES_STREAM, version=version, at=at, backup_time=backup_time
        )

    await app.streams.change(RESTORES_STREAM, decide)


async def abandon_unfinished(app: App, created_by: datetime) -> AsyncIterator[Unfinished]:
    """Any of them may have ended in the lost future, and shown its seed and its secrets."""
    async for head in stream_heads(app.database, match_stream("")):
        try:
            if await _was_unfinished(app, head, created_by):
                await app.writer.submit(Order(head.id, Abandon(AbandonReason.RESTORED)))
                yield Unfinished(head.id)
        except DamagedLog as damage:
            yield Unfinished(head.id, damaged(damage))
        except Refusal as refusal:
            if refusal.code is not Code.WRONG_STATUS:  # Else it has ended meanwhile.
                yield Unfinished(head.id, refusal)


async def _was_unfinished(app: App, head: Head, created_by: datetime) -> bool:
    first = await app.log.stored(head.stream, until=1)
    if not first:
        raise DamagedLog(1, "is missing")
    last = await app.log.stored(head.stream, after=head.version - 1)
    blank = blank_outline(next(read_links([first[0].state])))
    latest = next(read_links([last[-1].state], head.version - 1))
    return blank.created_at <= created_by and not ended(blank, latest).is_over
