"""Serves one endpoint: puts its notices into the outbox, and delivers those that are due."""

import asyncio
import logging
import random
import time
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from domain.streams.notices import Notice
from domain.values.errors import Code, Refusal
from projections.lists.agenda import milliseconds
from service.matches.notices.bell import NoticeBell
from service.matches.notices.reader import NoticeReader
from service.settings.webhooks import Receiver, Webhooks
from service.store.rows.webhook_rows import Delivery, Failure, WebhookRows
from service.store.time import Now
from service.telemetry import metrics
from service.worker.webhooks.sending import Sender, sender_to

RETRY_SECONDS = (1, 5, 30, 120, 600, 1800, 3600)
"""The pause after each failed attempt. The last one repeats."""
LARGEST_BACKLOG = 10_000
"""Past it, further notices wait in the log, so an endpoint that is down can't fill the disk."""

_BATCH = 200
_REQUESTS_AT_ONCE = 8
_LONGEST_ROUND_SECONDS = 1.0
_LOOK_AGAIN_SECONDS = 1.0

logger = logging.getLogger(__name__)


class Courier:
    def __init__(
        self,
        receiver: Receiver,
        settings: Webhooks,
        rows: WebhookRows,
        notices: NoticeReader,
        bell: NoticeBell,
        now: Now,
    ) -> None:
        self._receiver = receiver
        self._keys = settings.keys_of(receiver)
        self._retry_for = settings.webhook_retry_seconds * 1000
        self._rows = rows
        self._notices = notices
        self._bell = bell
        self._now = now

    async def run(self) -> None:
        """Runs for ever. Call it only while holding the endpoint's lease."""
        news = asyncio.Event()
        async with sender_to(self._receiver.url, self._keys) as sender:
            with self._bell.listening(None, news.set):
                while True:
                    news.clear()
                    if not await self._round(sender):
                        with suppress(TimeoutError):
                            async with asyncio.timeout(_LOOK_AGAIN_SECONDS):
                                await news.wait()

    async def _round(self, sender: Sender) -> bool:
        """Returns whether more work is waiting."""
        try:
            has_more = await self._fill_outbox()
            due = await self._rows.due(self._receiver.name, milliseconds(self._now()), _BATCH)
            return await self._deliver(sender, due) or has_more
        except Refusal as refusal:
            if refusal.code is not Code.UNAVAILABLE:
                raise
            return False

    async def _fill_outbox(self) -> bool:
        name = self._receiver.name
        if (await self._rows.backlog(name)).waiting >= LARGEST_BACKLOG:
            return False
        place = await self._rows.place(name)
        found = await self._notices.after(place, self._receiver.kinds, _BATCH)
        if found.reached is not None:
            deliveries = [self._delivery_of(notice) for notice in found.notices]
            await self._rows.enqueue(name, deliveries, found.reached.place)
        return found.has_more

    def _delivery_of(self, notice: Notice) -> Delivery:
        lane, queued_at = notice.match_id or notice.player_ids[0], milliseconds(self._now())
        body = msgspec.json.encode({"type": notice.kind, "timestamp": notice.at, "data": notice})
        return Delivery(
            self._receiver.name, *notice.place, notice.id, lane, body.decode(), queued_at
        )

    async def _deliver(self, sender: Sender, due: Sequence[Delivery]) -> bool:
        """Lanes go side by side, each in order. Returns whether any notice was left untried."""
        lanes: dict[str, list[Delivery]] = {}
        for delivery in due:
            lanes.setdefault(delivery.lane, []).append(delivery)
        delivered: list[Delivery] = []
        failures: list[Failure] = []
        waiting, until = iter(lanes.values()), time.monotonic() + _LONGEST_ROUND_SECONDS

        async def work() -> None:
            for lane in waiting:
                for delivery in lane:
                    if time.monotonic() > until:
                        return
                    problem = await sender.send(delivery)
                    if problem is not None:
                        failures.append(self._failure(delivery, problem))
                        break
                    delivered.append(delivery)

        await asyncio.gather(*(work() for _ in range(min(len(lanes), _REQUESTS_AT_ONCE))))
        await self._rows.settle(delivered, failures)
        self._report(len(delivered), failures)
        return len(due) == _BATCH or len(delivered) + len(failures) < len(due)

    def _failure(self, delivery: Delivery, problem: str) -> Failure:
        now = milliseconds(self._now())
        if now - delivery.queued_at >= self._retry_for:
            return Failure(delivery, problem, None)
        pause = RETRY_SECONDS[min(delivery.attempts, len(RETRY_SECONDS) - 1)]
        return Failure(delivery, problem, now + round(pause * random.uniform(800, 1200)))

    def _report(self, delivered: int, failures: Sequence[Failure]) -> None:
        name = self._receiver.name
        metrics.WEBHOOK_ATTEMPTS.labels(name, "delivered").inc(delivered)
        metrics.WEBHOOK_ATTEMPTS.labels(name, "failed").inc(len(failures))
        if failures:
            set_aside = sum(failure.retry_at is None for failure in failures)
            logger.warning(
                "The webhook %s did not take %d notices (%s). Set aside: %d.",
                *(name, len(failures), failures[0].problem, set_aside),
            )
