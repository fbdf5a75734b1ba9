"""Logging a restore from a backup, so that the lost entries don't look like fraud."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from msgspec import UNSET

from domain.match.aggregate import DamagedLog
from domain.match.chain import match_stream
from domain.match.commands import Abandon, AbandonReason
from domain.streams.restores import RESTORES_STREAM, RestoreLogged
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from projections.redis.connection import RedisAway
from service.matches.archive import Archive
from service.matches.loader import damaged
from service.matches.writer import Order, Writer
from service.store.streams import Streams
from service.store.time import Now
from service.usecases.proof.replaying_decisions import ReplayingDecisions
from service.usecases.proof.saving_decisions import Decisions, SavingDecisions


class Unfinished(NamedTuple):
    match_id: str
    refusal: Refusal | None = None
    """Why it could not be abandoned."""


@dataclass(frozen=True)
class Restoring:
    streams: Streams
    archive: Archive
    writer: Writer
    saving: SavingDecisions
    replaying: ReplayingDecisions
    now: Now

    async def log_restore(
        self, backup_time: datetime | None, decisions: Decisions | None = None
    ) -> int:
        """Replays the decisions, and logs a restore. Returns how many players had lost events.

        It empties Redis first, which may hold entries that the restore lost.
        """
        if decisions is not None:
            self.saving.require_ours(decisions)
        if backup_time is not None and backup_time > self.now():
            raise Refusal(
                Code.BAD_INPUT, "The backup's time is in the future. Check its time zone."
            )
        try:
            await self.streams.start_redis_afresh()
        except RedisAway:
            problem = "Can't reach Redis, so nothing was done. Check FAIRTABLE_REDIS_URL."
            raise Refusal(Code.UNAVAILABLE, problem) from None

        changed = await self.replaying.replay(decisions) if decisions else 0
        at = self.now()

        async def decide(events: list[Event]) -> list[Event]:
            version = len(events) + 1
            return [
                RestoreLogged(
                    stream=RESTORES_STREAM,
                    version=version,
                    at=at,
                    backup_time=backup_time,
                    decisions_time=decisions.saved_at if decisions else UNSET,
                )
            ]

        await self.streams.change(RESTORES_STREAM, decide)
        return changed

    async def abandon_unfinished(self, created_by: datetime | None) -> AsyncIterator[Unfinished]:
        """Abandons unfinished matches, which may have ended after the backup and shown their seeds.

        Unsigned matches go on if they are newer than `created_by`, or if that is None. A signed one
        never does, since the lost entries may have given away its next shares.
        """
        async for head in self.streams.heads(match_stream("")):
            try:
                match = await self.archive.opening_if_unfinished(head)
                if match and (match.signing or (created_by and match.created_at <= created_by)):
                    await self.writer.submit(Order(head.id, Abandon(AbandonReason.RESTORED)))
                    yield Unfinished(head.id)
            except DamagedLog as damage:
                yield Unfinished(head.id, damaged(damage))
            except Refusal as refusal:
                if refusal.code is not Code.WRONG_STATUS:  # WRONG_STATUS: it has just ended.
                    yield Unfinished(head.id, refusal)
