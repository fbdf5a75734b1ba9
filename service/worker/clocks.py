"""Acts for players whose time and grace ran out, once any time lost to an outage is given back."""

import asyncio
from collections.abc import Sequence
from itertools import pairwise

from domain.match.aggregate import Match
from domain.match.commands import ClockPlay, ExtendClocks, ForfeitOnTime, OnTimeout, RefundBanks
from domain.match.effects import SeatsAwaited
from domain.match.entry import Entry, command_digest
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
                if match.outline.on_timeout is OnTimeout.FORFEIT:
                    await self.writer.submit(Order(match_id, ForfeitOnTime(match.version)))
                    return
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
        starts = [start for start, _ in clocks]
        since = milliseconds(match.outline.created_at) if match.outline.bank else min(starts)
        for outage in self._uptime.outages_since(since, match.outline):
            match = await self._extended(match, outage)
        return match

    async def _extended(self, match: Match, outage: Outage) -> Match:
        """Gives back one outage. The command id makes that happen once, whichever workers try."""
        while command := await self._giving_back(match, outage):
            try:
                order = Order(match.id, command, command_id=_command_id(outage))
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

    async def _giving_back(self, match: Match, outage: Outage) -> ExtendClocks | RefundBanks | None:
        outline = match.outline
        if outline.bank is None:
            lost = _time_lost(outline, outage, self.wait)
            return ExtendClocks(lost, match.version) if lost else None
        entries = await self.reader.entries(match, 0, match.version)
        digest = command_digest(None, _command_id(outage))
        if outline.is_over or any(entry.body.command_digest == digest for entry in entries):
            return None
        refunds = _lost_from_banks(entries, len(outline.seats), outage, self.wait)
        return RefundBanks(refunds, match.version) if any(refunds) else None


def _command_id(outage: Outage) -> str:
    return f"outage {outage.ended}"


def _lost_from_banks(
    entries: Sequence[Entry], seats: int, outage: Outage, grace: int
) -> tuple[int, ...]:
    """How much of the outage each bank ran through, even if its player has moved since."""
    turns = [
        (milliseconds(entry.body.at), effect.waits)
        for entry in entries
        for effect in entry.body.effects
        if isinstance(effect, SeatsAwaited)
    ]
    lost = [0] * seats
    for (start, waits), (end, _) in pairwise([*turns, (outage.ended, ())]):
        for wait in waits:
            if wait.deadline and milliseconds(wait.deadline) + grace > outage.began:
                lost[wait.seat] += outage.length_since(start) - outage.length_since(max(start, end))
    return tuple(lost)


def _clocks(outline: Outline) -> list[tuple[int, int]]:
    """When each running clock would have started without any outage, and when it runs out."""
    length = (outline.opened.clock_seconds or 0) * 1000
    deadlines = (milliseconds(wait.deadline) for wait in outline.waits if wait.deadline)
    return [(deadline - length, deadline) for deadline in deadlines]


def _time_lost(outline: Outline, outage: Outage, grace: int) -> int:
    """How much of the outage a clock ran through. One whose grace was over before lost nothing."""
    running = (start for start, end in _clocks(outline) if end + grace > outage.began)
    return max(map(outage.length_since, running), default=0)
