"""The requests that are under way to one endpoint. A slow one outlasts its round."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence

from service.store.rows.webhook_rows import GONE, Delivery
from service.worker.webhooks.sending import Declined, Sender

_AT_ONCE = 32
_ROUND_SECONDS = 0.5


class Requests:
    def __init__(self, sender: Sender, on_late_answer: Callable[[], None]) -> None:
        self.answers: dict[Delivery, Declined | None] = {}
        """The answers that are not stored yet. Whoever stores one removes it."""
        self._sender = sender
        self._on_late_answer = on_late_answer
        self._workers: set[asyncio.Task[None]] = set()
        self._awaited_lanes: set[str] = set()
        self._quiet_until = 0.0

    @property
    def busy_lanes(self) -> set[str]:
        return self._awaited_lanes | {delivery.lane for delivery in self.answers}

    @property
    def has_room(self) -> bool:
        return len(self._workers) < _AT_ONCE and time.monotonic() >= self._quiet_until

    async def send(self, ready: Sequence[Delivery]) -> None:
        """Sends each lane in order, and lanes side by side, for a round. Some may stay untried."""
        lanes: dict[str, list[Delivery]] = {}
        for delivery in ready:
            lanes.setdefault(delivery.lane, []).append(delivery)
        waiting, until = iter(lanes.values()), time.monotonic() + _ROUND_SECONDS
        count = min(len(lanes), _AT_ONCE - len(self._workers))
        started = [asyncio.create_task(self._work(waiting, until)) for _ in range(count)]
        for worker in started:
            self._workers.add(worker)
            worker.add_done_callback(self._workers.discard)
        if started:
            done, slow = await asyncio.wait(started, timeout=_ROUND_SECONDS)
            for worker in slow:
                worker.add_done_callback(lambda _: self._on_late_answer())
            for worker in done:
                worker.result()

    async def aclose(self) -> None:
        for worker in self._workers:
            worker.cancel()
        await asyncio.gather(*self._workers, return_exceptions=True)

    async def _work(self, lanes: Iterator[list[Delivery]], until: float) -> None:
        for lane in lanes:
            for delivery in lane:
                if not self._quiet_until <= time.monotonic() < until:
                    return
                self._awaited_lanes.add(delivery.lane)
                try:
                    declined = self.answers[delivery] = await self._sender.send(delivery)
                finally:
                    self._awaited_lanes.discard(delivery.lane)
                if declined is not None:
                    # The pause after a 410 lasts until the outbox has it.
                    pause = _ROUND_SECONDS if declined.problem == GONE else declined.pause
                    self._quiet_until = max(self._quiet_until, time.monotonic() + pause)
                    break
