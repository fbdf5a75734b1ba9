"""What the server does unasked. Any number of workers may run."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from projections.lists.agenda import Chore
from service.app import App
from service.store.uptime_rows import UptimeRows
from service.worker.abandoning import Abandoning
from service.worker.background import running
from service.worker.bots import Bots
from service.worker.clocks import Clocks
from service.worker.follower import Follower
from service.worker.thinking import Thinking
from service.worker.uptime import Uptime


@asynccontextmanager
async def working(app: App) -> AsyncIterator[None]:
    pace = app.settings.pace
    with closing(UptimeRows(app.database)) as table, closing(Thinking()) as thinking:
        uptime = Uptime(app, table)
        await uptime.confirm()
        clocks = Clocks(app, thinking, uptime)
        async with running(
            Follower(app).run,
            uptime.run,
            Bots(app, thinking).run,
            clocks.run,
            clocks.give_back_after_outages,
            Abandoning(app, uptime, Chore.UNFILLED, pace.unfilled_seconds).run,
            Abandoning(app, uptime, Chore.IDLE, pace.idle_seconds).run,
        ):
            yield
