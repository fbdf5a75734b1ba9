"""Moves for the seats that bots hold."""

import asyncio
from contextlib import suppress

from domain.match.aggregate import Match, Step
from domain.match.chain import Link, match_stream
from domain.match.commands import BotPlay
from domain.streams.topics import topic_of
from domain.values.errors import Code, Refusal
from projections.index.times import milliseconds
from projections.lists.agenda import BOTS_CHANNEL, Chore, awaited_bot
from projections.redis.signals import Signals
from service.matches.commits import Commits
from service.matches.writer import Order
from service.store.database import DatabaseUnavailable
from service.store.log import Log
from service.worker.duty import Duty, Workplace
from service.worker.thinking import Thinking

_MOVES_AT_ONCE = 8
_RETRY_SECONDS = 1.0
_TAIL_SECONDS = 0.25
_TAIL_EVENTS = 1000


class Bots(Duty):
    """Plays the bots' turns, which it finds in this process's commits, the agenda or the log."""

    chore = Chore.BOT
    at_once = 16
    look_again_seconds = 1.0

    def __init__(
        self, workplace: Workplace, thinking: Thinking, commits: Commits, signals: Signals, log: Log
    ) -> None:
        super().__init__(workplace, workplace.pace.bot_delay)
        self._commits = commits
        self._signals = signals
        self._log = log
        self._thinking = thinking
        self._moving = asyncio.Semaphore(_MOVES_AT_ONCE)
        self._playing: dict[str, Match] = {}
        self._arrivals: asyncio.Queue[str] = asyncio.Queue()

    async def run(self) -> None:
        # After a failure, a match may be left whose task was cancelled before it began.
        self._playing, self._arrivals = {}, asyncio.Queue()
        with (
            self._commits.listening(self._committed),
            self._signals.listening(BOTS_CHANNEL, lambda _: self.hurry.set()),
        ):
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(super().run())
                tasks.create_task(self._stand_in_for_the_agenda())
                while True:
                    tasks.create_task(self._play(await self._arrivals.get()))

    async def attend(self, match_id: str) -> None:
        if match := await self.reader.find(match_id):
            self._notice(match)

    def _committed(self, step: Step) -> None:
        self._notice(step.match)

    def _notice(self, match: Match) -> None:
        known = self._playing.get(match.id)
        if known is None and awaited_bot(match.outline) is not None:
            self._playing[match.id] = match
            self._arrivals.put_nowait(match.id)
        elif known is not None and known.version < match.version:
            self._playing[match.id] = match

    async def _play(self, match_id: str) -> None:
        """Makes moves for as long as the match awaits a bot and no other worker moves for it."""
        tried = None
        try:
            while (match := self._playing[match_id]) is not tried:
                seat = awaited_bot(match.outline)
                if seat is None:
                    return
                left = min(milliseconds(match.outline.at) - self.now(), 0) + self.wait
                await asyncio.sleep(max(left, 0) / 1000)
                if self._playing[match_id] is match:
                    tried = match
                    async with self.sparing_others(match_id):
                        await self._insist(await self._thinking.order(match, seat, BotPlay))
        finally:
            del self._playing[match_id]

    async def _insist(self, order: Order) -> None:
        while True:
            try:
                async with self._moving:
                    await self.writer.submit(order)
                return
            except Refusal as refusal:
                if refusal.code is not Code.UNAVAILABLE:
                    raise
            await asyncio.sleep(_RETRY_SECONDS)

    async def _stand_in_for_the_agenda(self) -> None:
        """While Redis is away or being refilled, looks at each match that gets an entry."""
        position = None
        while True:
            await asyncio.sleep(self.look_again_seconds if position is None else _TAIL_SECONDS)
            if self.has_agenda:
                position = None
                continue
            with suppress(DatabaseUnavailable):
                if position is None:  # Start a little earlier, to find turns that Redis lost.
                    position = max(await self._log.last_position() - _TAIL_EVENTS, 0)
                position = await self._attend_after(position)

    async def _attend_after(self, position: int) -> int:
        page = await self._log.tail(position + 1, _TAIL_EVENTS)
        # Nothing is decoded here, so that a damaged entry stays with its own match.
        streams = (str(e.originator_id) for e in reversed(page) if e.topic == topic_of(Link))
        for stream in dict.fromkeys(streams):
            match_id = stream.removeprefix(match_stream(""))
            async with self.sparing_others(match_id):
                await self.attend(match_id)
        return page[-1].id if page else position
