"""Serves one endpoint: sends its new notices, and keeps in the outbox those that must wait."""

import asyncio
import logging
import random
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from domain.streams.notices import Notice
from domain.values.errors import Code, Refusal
from projections.index.times import milliseconds
from service.matches.notices.bell import NoticeBell
from service.matches.notices.reader import Found, NoticeReader
from service.settings.webhooks import Receiver, Webhooks
from service.store.rows.webhook_rows import Advance, Delivery, Failure, WebhookRows
from service.store.time import Now
from service.telemetry import metrics
from service.worker.webhooks.sending import Sender, sender_to

RETRY_SECONDS = (1, 5, 30, 120, 600, 1800, 3600)
"""The pause after each failed attempt. The last one repeats."""
LARGEST_BACKLOG = 10_000
"""Past it, further notices wait in the log, so an endpoint that is down can't fill the disk."""

_BATCH = 200
_REQUESTS_AT_ONCE = 32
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
        """Delivers an endpoint's notices for ever.

        Call it only while holding the endpoint's lease.
        """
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
        """Sends what is due, and returns whether more work is waiting."""
        try:
            return await self._send_batch(sender)
        except Refusal as refusal:
            if refusal.code not in (Code.UNAVAILABLE, Code.HISTORY_CHANGED):
                raise
            return False

    async def _send_batch(self, sender: Sender) -> bool:
        """Sends new notices, and only then moves the endpoint's place, so most need
        no outbox row.
        """
        name, now = self._receiver.name, milliseconds(self._now())
        place, waiting = await self._rows.standing(name)
        due = await self._rows.due(name, now, _BATCH) if waiting else []
        found = Found([], None, has_more=False)
        if waiting < LARGEST_BACKLOG:
            found = await self._notices.after(place, self._receiver.kinds, _BATCH)
        new = [self._delivery_of(notice, now) for notice in found.notices]
        if new:
            await self._rows.confirm_durable()  # Tell of nothing that a failover could lose.
        ready = [*due, *(await self._next_in_line(new, due) if waiting > len(due) else new)]

        taken, failures = await self._deliver(sender, ready)
        self._report(len(taken), failures)
        advance = None
        if found.reached is not None:
            await self._notices.require_logged(found.reached)  # A restore may have come meanwhile.
            advance = Advance(place, found.reached.place, [one for one in new if one not in taken])
        await self._rows.settle(name, advance, [one for one in due if one in taken], failures)
        return found.has_more or len(due) == _BATCH or len(taken) + len(failures) < len(ready)

    def _delivery_of(self, notice: Notice, now: int) -> Delivery:
        lane = notice.match_id or notice.player_ids[0]
        body = msgspec.json.encode({"type": notice.kind, "timestamp": notice.at, "data": notice})
        return Delivery(self._receiver.name, *notice.place, notice.id, lane, body.decode(), now)

    async def _next_in_line(
        self, new: Sequence[Delivery], due: Sequence[Delivery]
    ) -> list[Delivery]:
        """The new notices that would overtake none in the outbox, if they followed `due`."""
        waiting = await self._rows.waiting_in(self._receiver.name, {one.lane for one in new})
        held = waiting - Counter(one.lane for one in due)
        return [one for one in new if one.lane not in held]

    async def _deliver(
        self, sender: Sender, ready: Sequence[Delivery]
    ) -> tuple[set[Delivery], list[Failure]]:
        """Sends each match's notices in order, and several matches' side by side. Some may stay
        untried.
        """
        lanes: dict[str, list[Delivery]] = {}
        for delivery in ready:
            lanes.setdefault(delivery.lane, []).append(delivery)
        taken: set[Delivery] = set()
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
                    taken.add(delivery)

        await asyncio.gather(*(work() for _ in range(min(len(lanes), _REQUESTS_AT_ONCE))))
        return taken, failures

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
