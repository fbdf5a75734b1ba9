"""Moves for players whose time and grace ran out, once any time lost to an outage is given back."""

import asyncio

from domain.match.aggregate import Match
from domain.match.commands import ClockPlay, ExtendClocks
from domain.match.outline import Outline
from domain.values.errors import Code, Refusal
from projections.index.times import milliseconds
from projections.lists import agenda
from projections.lists.agenda import Chore
from service.matches.writer import Order
from service.worker.duty import Duty, Workplace
from service.worker.thinking import Thinking
from service.worker.uptime import Outage, Uptime

_EXTENSIONS_AT_ONCE = 16


class Clocks(Duty):
    chore = Chore.CLOCK
    at_once = 128
    look_again_seconds = 0.5

    def __init__(self, workplace: Workplace, thinking: Thinking, uptime: Uptime) -> None:
        super().__init__(workplace, workplace.pace.clock_grace_seconds)
        self._thinking = thinking
        self._uptime = uptime

    async def present(self, *, expects_work: bool) -> int:
        if expects_work:
            await self._uptime.confirm()
        return min(self._uptime.known_until, self.now())

    async def attend(self, match_id: str) -> None:
        present = await self.present(expects_work=False) - self.wait
        match = await self._with_time_given_back(match_id)
        for wait in match.outline.waits if match else ():
            if match and wait.deadline and milliseconds(wait.deadline) <= present:
                order = await self._thinking.order(match, wait.seat, ClockPlay)
                await self.writer.submit(order)

    async def give_back_after_outages(self) -> None:
        """Extends every clock as soon as an outage is recorded, so players see their
        new deadlines.
        """
        while True:
            await self._uptime.recorded_outage.wait()
            try:
                match_ids = await agenda.running_clocks(self.lists)
            except Refusal as refusal:
                await asyncio.sleep(refusal.retry_after or 1)
                continue
            self._uptime.recorded_outage.clear()
            for start in range(0, len(match_ids), _EXTENSIONS_AT_ONCE):
                group = match_ids[start : start + _EXTENSIONS_AT_ONCE]
                await asyncio.gather(*map(self._give_back, group))

    async def _give_back(self, match_id: str) -> None:
        async with self.sparing_others(match_id):
            await self._with_time_given_back(match_id)

    async def _with_time_given_back(self, match_id: str) -> Match | None:
        match = await self.reader.find(match_id)
        if match is None or not (clocks := _clocks(match.outline)):
            return None
        for outage in self._uptime.outages_since(min(start for start, _ in clocks)):
            match = await self._extended(match, outage)
        return match

    async def _extended(self, match: Match, outage: Outage) -> Match:
        """Gives back one outage. The command id makes that happen once, whichever workers try."""
        while lost := _time_lost(match.outline, outage, self.wait):
            command = ExtendClocks(lost, seen_version=match.version)
            try:
                order = Order(match.id, command, command_id=f"outage {outage.ended}")
                return (await self.writer.submit(order)).match
            except Refusal as refusal:
                if refusal.code not in (Code.STALE_VERSION, Code.COMMAND_ID_REUSED):
                    raise
                tried, match = match, await self.reader.from_log(match.id) or match
                if refusal.code is Code.COMMAND_ID_REUSED:
                    break
                if match.version == tried.version:
                    raise
        return match


def _clocks(outline: Outline) -> list[tuple[int, int]]:
    """When each running clock would have started without any outage, and when it runs out."""
    length = (outline.opened.clock_seconds or 0) * 1000
    deadlines = (milliseconds(wait.deadline) for wait in outline.waits if wait.deadline)
    return [(deadline - length, deadline) for deadline in deadlines]


def _time_lost(outline: Outline, outage: Outage, grace: int) -> int:
    """How much of the outage a clock ran through. One whose grace was over before lost nothing."""
    running = (start for start, end in _clocks(outline) if end + grace > outage.began)
    return max(map(outage.length_since, running), default=0)
