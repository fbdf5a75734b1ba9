"""Runs a courier for each endpoint in the settings, so that none waits for another."""

import asyncio
import secrets
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from projections.index.times import milliseconds
from service.matches.notices.bell import NoticeBell
from service.matches.notices.reader import NoticeReader
from service.settings.webhooks import Receiver, Webhooks
from service.store.database import DatabaseUnavailable
from service.store.rows.webhook_rows import WebhookRows
from service.store.time import Now
from service.telemetry import metrics
from service.worker.background import Job
from service.worker.webhooks.leases import while_holding

_MEASURE_SECONDS = 5.0


@dataclass(frozen=True)
class WebhookEndpoints:
    settings: Webhooks
    rows: WebhookRows
    notices: NoticeReader
    bell: NoticeBell
    now: Now

    async def register(self) -> None:
        """Registers new endpoints at the log's end. Call it before the process takes commands."""
        for receiver in self.settings.webhooks:
            with suppress(DatabaseUnavailable):
                await self._register(receiver)

    def jobs(self) -> list[Job]:
        steps = (partial(self._serve, secrets.token_hex(8)), self._measure)
        return [partial(step, receiver) for receiver in self.settings.webhooks for step in steps]

    async def _register(self, receiver: Receiver) -> None:
        await self.rows.register(receiver.name, (await self.notices.end()).place)

    async def _serve(self, holder: str, receiver: Receiver) -> None:
        # Imported here, so that a server without webhooks never loads aiohttp.
        from service.worker.webhooks.courier import Courier

        courier = Courier(receiver, self.settings, self.rows, self.notices, self.bell, self.now)
        with suppress(DatabaseUnavailable):
            await self._register(receiver)  # A restore may have taken its row away.
            await while_holding(self.rows, receiver.name, holder, courier.run)

    async def _measure(self, receiver: Receiver) -> None:
        while True:
            with suppress(DatabaseUnavailable):
                _, set_aside, oldest = await self.rows.backlog(receiver.name)
                waited = 0 if oldest is None else milliseconds(self.now()) - oldest
                metrics.WEBHOOK_DELAY.labels(receiver.name).set(max(waited, 0) / 1000)
                metrics.WEBHOOKS_SET_ASIDE.labels(receiver.name).set(set_aside)
            await asyncio.sleep(_MEASURE_SECONDS)
