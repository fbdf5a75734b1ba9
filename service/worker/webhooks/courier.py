"""Serves one endpoint: sends its new notices, and keeps in the outbox those that must wait."""

import asyncio
import logging
import random
from collections import Counter
from collections.abc import Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass

import msgspec

from domain.streams.notices import Notice
from domain.values.errors import Code, Refusal
from projections.index.times import milliseconds
from service.matches.notices.bell import NoticeBell
from service.matches.notices.reader import Found, NoticeReader
from service.settings.webhooks import Receiver, Webhooks
from service.store.rows.webhook_rows import GONE, Advance, Delivery, Failure, WebhookRows
from service.store.time import Now
from service.telemetry import metrics
from service.worker.webhooks.requests import Requests
from service.worker.webhooks.sending import Declined, sender_to

RETRY_SECONDS = (1, 5, 30, 120, 600, 1800, 3600)
"""The pause after each failed attempt. The last one repeats."""
LARGEST_BACKLOG = 10_000
"""Past it, further notices wait in the log, so an endpoint that is down can't fill the disk."""

_BATCH = 200
_LOOK_AGAIN_SECONDS = 1.0

logger = logging.getLogger(__name__)


@dataclass
class Courier:
    receiver: Receiver
    settings: Webhooks
    rows: WebhookRows
    notices: NoticeReader
    bell: NoticeBell
    now: Now

    def __post_init__(self) -> None:
        self._keys = self.settings.keys_of(self.receiver)
        self._retry_for = self.settings.webhook_retry_seconds * 1000

    async def run(self) -> None:
        """Delivers an endpoint's notices for ever.

        Call it only while holding the endpoint's lease.
        """
        news = asyncio.Event()
        async with (
            sender_to(self.receiver.url, self._keys) as sender,
            aclosing(Requests(sender, news.set)) as requests,
        ):
            with self.bell.listening(None, news.set):
                while True:
                    news.clear()
                    if not await self._round(requests):
                        with suppress(TimeoutError):
                            async with asyncio.timeout(_LOOK_AGAIN_SECONDS):
                                await news.wait()

    async def _round(self, requests: Requests) -> bool:
        """Sends what is due, and returns whether more work is waiting."""
        try:
            await self._settle(requests)
            return requests.has_room and await self._send_batch(requests)
        except Refusal as refusal:
            if refusal.code not in (Code.UNAVAILABLE, Code.HISTORY_CHANGED):
                raise
            return False

    async def _send_batch(self, requests: Requests) -> bool:
        """Sends new notices before it moves the endpoint's place, so most need no outbox row."""
        name, now, busy = self.receiver.name, milliseconds(self.now()), requests.busy_lanes
        place, waiting, is_gone = await self.rows.standing(name)
        if is_gone:
            return False
        due = await self.rows.due(name, now, busy, _BATCH) if waiting else []
        found = Found([], None, has_more=False)
        if waiting < LARGEST_BACKLOG:
            found = await self.notices.after(place, self.receiver.kinds, _BATCH)
        new = [self._delivery_of(notice, now) for notice in found.notices]
        if new:
            await self.rows.confirm_durable()  # Tell of nothing that a failover could lose.
        in_line = await self._next_in_line(new, due) if waiting > len(due) else new
        ready = [*due, *(one for one in in_line if one.lane not in busy)]

        await requests.send(ready)
        is_unfinished = any(one not in requests.answers for one in ready)
        advance = None
        if found.reached is not None:
            await self.notices.require_logged(found.reached)  # A restore may have come meanwhile.
            advance = Advance(place, found.reached.place, new)
        await self._settle(requests, advance)
        return found.has_more or len(due) == _BATCH or is_unfinished

    async def _settle(self, requests: Requests, advance: Advance | None = None) -> None:
        """Stores the answers so far. The new notices that were not taken go into the outbox."""
        answers = dict(requests.answers)
        taken = {one for one, declined in answers.items() if declined is None}
        failures = [self._failure(one, declined) for one, declined in answers.items() if declined]
        from_outbox = taken
        if advance is not None:
            new = advance.undelivered
            from_outbox = taken.difference(new)
            advance = advance._replace(undelivered=[one for one in new if one not in taken])
        await self.rows.settle(self.receiver.name, advance, [*from_outbox], failures)
        for delivery in answers:
            del requests.answers[delivery]
        self._report(len(taken), failures)

    def _delivery_of(self, notice: Notice, now: int) -> Delivery:
        lane = notice.match_id or notice.player_ids[0]
        body = msgspec.json.encode({"type": notice.kind, "timestamp": notice.at, "data": notice})
        return Delivery(self.receiver.name, *notice.place, notice.id, lane, body.decode(), now)

    async def _next_in_line(
        self, new: Sequence[Delivery], due: Sequence[Delivery]
    ) -> list[Delivery]:
        """The new notices that would overtake none in the outbox, if they followed `due`."""
        waiting = await self.rows.waiting_in(self.receiver.name, {one.lane for one in new})
        held = waiting - Counter(one.lane for one in due)
        return [one for one in new if one.lane not in held]

    def _failure(self, delivery: Delivery, declined: Declined) -> Failure:
        now, problem = milliseconds(self.now()), declined.problem
        if problem == GONE or now - delivery.queued_at >= self._retry_for:
            return Failure(delivery, problem, None)
        pause = RETRY_SECONDS[min(delivery.attempts, len(RETRY_SECONDS) - 1)]
        seconds = max(pause * random.uniform(0.8, 1.2), declined.pause)
        return Failure(delivery, problem, now + round(seconds * 1000))

    def _report(self, delivered: int, failures: Sequence[Failure]) -> None:
        name = self.receiver.name
        metrics.WEBHOOK_ATTEMPTS.labels(name, "delivered").inc(delivered)
        metrics.WEBHOOK_ATTEMPTS.labels(name, "failed").inc(len(failures))
        if failures:
            set_aside = sum(failure.retry_at is None for failure in failures)
            logger.warning(
                "The webhook %s did not take %d notices (%s). Set aside: %d.",
                *(name, len(failures), failures[0].problem, set_aside),
            )
