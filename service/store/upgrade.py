"""The two-step upgrade. Until it is finished, only what release 1.0 can read is written."""

from collections.abc import Iterable

from domain.streams.server import UPGRADES_STREAM, UpgradeFinished
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from domain.values.formats import FIRST_FORMAT, NEWEST_FORMAT
from domain.values.reasons import Reason
from service.store.log import Log


class UpgradeUnfinished(Refusal):
    def __init__(self) -> None:
        super().__init__(
            Code.FORBIDDEN,
            "This needs format 2, and the server's upgrade to release 1.1 is not finished. Ask the "
            "operator to run `fairtable migrate --finish`.",
            reason=Reason.UPGRADE_UNFINISHED,
        )


class Upgrade:
    def __init__(self, log: Log) -> None:
        self.format = FIRST_FORMAT
        """The newest format that may be written, as last read from the log."""
        self._log = log

    async def refresh(self) -> None:
        finished = await self._log.first(UPGRADES_STREAM, UpgradeFinished)
        self.format = NEWEST_FORMAT if finished else FIRST_FORMAT

    async def is_finished(self) -> bool:
        """Asks the log each time until it is, so that every replica knows at once."""
        if self.format < NEWEST_FORMAT:
            await self.refresh()
        return self.format == NEWEST_FORMAT

    async def require_finished(self) -> None:
        if not await self.is_finished():
            raise UpgradeUnfinished

    async def require_writable(self, events: Iterable[Event]) -> None:
        if any(event.format > self.format for event in events):
            await self.require_finished()
