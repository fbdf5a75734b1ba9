"""Turns a command into a committed entry. When two commands race, the database picks one."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import cache
from typing import NamedTuple
from weakref import WeakValueDictionary

from eventsourcing.persistence import Notification
from msgspec.structs import replace

from domain.match.aggregate import Step
from domain.match.commands import Command, Play, WordedCommand
from domain.match.deciding import advance
from domain.match.entry import Request
from domain.match.outline import Outline
from domain.match.signed.sights import unsighted
from domain.match.successors import as_asked, successor
from domain.values.errors import Refusal
from domain.values.events import Event
from projections.copies.snapshots import snapshot_of
from service.limits.inputs import (
    checked_command_digest,
    checked_id,
    command_id_reused,
    not_found,
)
from service.matches.commits import Commits
from service.matches.feeds import Feeds, Moment
from service.matches.hot import HotMatch, HotMatches
from service.matches.plugins.set_aside import SetAside
from service.matches.plugins.vetting import vetted
from service.matches.reader import Reader
from service.matches.receipts import Receipts
from service.matches.rewinds import Rewinds
from service.matches.words import STOCK_SENTENCE, Words
from service.matches.written import Written
from service.players.seeks import Seeks
from service.players.texts import Texts
from service.store.database import PATIENCE_SECONDS, DatabaseUnavailable
from service.store.log import Conflict
from service.store.rows.text_rows import TextRow
from service.store.streams import Streams
from service.store.time import Now
from service.telemetry import metrics, tracing

Opener = Callable[[Request], Awaitable[tuple[HotMatch, Sequence[Event]]]]
"""Gives a match at version 0, and the events that commit together with its first entry."""

Approval = Callable[[Outline], Awaitable[Sequence[Event]]]
"""Has the last word on a command that the match accepts, before each try to commit it.

It is given the state that the command was decided on. It raises, or gives events that commit
together with the entry. A repeated command skips it.
"""

_moves_of = cache(metrics.MOVES.labels)


class Order(NamedTuple):
    """A command as it reaches the writer."""

    match_id: str
    command: Command
    player: str | None = None
    command_id: str | None = None
    words: str | None = None
    """The free text of a move or a ruling. It is stored only if the command is accepted."""
    opener: Opener | None = None
    approval: Approval | None = None


class Writer:
    def __init__(
        self,
        hot: HotMatches,
        streams: Streams,
        texts: Texts,
        words: Words,
        seeks: Seeks,
        reader: Reader,
        feeds: Feeds,
        receipts: Receipts,
        commits: Commits,
        written: Written,
        set_aside: SetAside,
        rewinds: Rewinds,
        now: Now,
    ) -> None:
        self._hot = hot
        self._streams = streams
        self._texts = texts
        self._words = words
        self._seeks = seeks
        self._reader = reader
        self._feeds = feeds
        self._receipts = receipts
        self._commits = commits
        self._written = written
        self._set_aside = set_aside
        self._rewinds = rewinds
        self._now = now
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def submit(self, order: Order) -> Moment:
        """Gives the committed entry, or the first outcome of a repeated command id, or refuses."""
        started = time.perf_counter()
        checked_id("match", order.match_id)
        lock = self._locks.setdefault(order.match_id, asyncio.Lock())
        try:
            async with asyncio.timeout(PATIENCE_SECONDS), lock:
                step, committed = await self._settle(order)
        except TimeoutError:
            raise DatabaseUnavailable from None
        snapshot, receipt = snapshot_of(step.match), self._receipts.shared(step)
        self._feeds.expect(step)
        if committed is not None:
            self._written.remember(committed, step.entry.link, unsighted(step.match.outline))
            with tracing.span("project"):
                await self._streams.project(committed, snapshot, receipt)
        else:
            await self._streams.project_found(step.entry.link, snapshot)
        moment = self._feeds.announce(step, receipt)
        self._commits.announce(step)
        metrics.COMMAND_SECONDS.observe(time.perf_counter() - started)
        return moment

    async def _settle(self, order: Order) -> tuple[Step, Notification | None]:
        digest = checked_command_digest(order.player, order.command_id)
        hot = self._hot.cache.get(order.match_id)
        if hot is not None and digest not in hot.versions_by_command:
            try:
                return await self._attempt(hot, (), order, self._request(order, digest))
            except DatabaseUnavailable:
                raise
            except Refusal:
                pass  # The cache may be stale, so decide again on the log before refusing.
            except Conflict:
                metrics.CONFLICTS.inc()
        while True:
            hot = await self._hot.caught_up(order.match_id)
            if hot is not None and hot.match.outline.signing:
                await self._rewinds.look()  # A rewound log may be why the cache didn't serve.
            companions: Sequence[Event] = ()
            if hot is not None and digest is not None and digest in hot.versions_by_command:
                return await self._first_outcome(hot, hot.versions_by_command[digest], order), None
            request = self._request(order, digest)
            if hot is None and order.opener is not None:
                hot, companions = await order.opener(request)
            if hot is None:
                raise not_found("match")
            try:
                return await self._attempt(hot, companions, order, request)
            except Conflict:
                metrics.CONFLICTS.inc()

    def _request(self, order: Order, digest: str | None) -> Request:
        return Request(order.command, self._now(), order.player, digest)

    async def _attempt(
        self, hot: HotMatch, companions: Sequence[Event], order: Order, request: Request
    ) -> tuple[Step, Notification | None]:
        self._set_aside.require_playable(order.match_id)
        match = hot.match  # The cache may move on while this waits.
        self._rewinds.require_not_held(match.outline, order.command)
        if (newer := successor(match.outline, request)) is not None:
            request = replace(request, command=newer)
        row, words = None, order.words
        if isinstance(request.command, Play):
            words = self._words.of_move(match, order.player, request.command.notation, words)
        if words is not None and isinstance(request.command, WordedCommand):
            row = TextRow.salted(order.player or "", words)
            request = replace(request, command=replace(request.command, text=row.stand_in))
        with tracing.span("decide"):
            step = vetted(match, advance(match, request, hot.seed))
        if order.approval is not None:
            companions = [*companions, *await order.approval(match.outline)]
        outline = step.match.outline
        if outline.started_version == outline.version and outline.is_fast:
            closed = {event.stream for event in companions}
            overtaken = await self._seeks.overtaken(outline.people)
            companions = [*companions, *(one for one in overtaken if one.stream not in closed)]
        with tracing.span("commit"):
            committed = await self._streams.commit([step.entry.link, *companions], row)
        self._hot.cache[order.match_id] = hot.follow([step])
        if step.entry.body.move is not None:
            _moves_of(step.match.game.id, step.entry.body.by).inc()
        return step, committed[0] if committed else None

    async def _first_outcome(self, hot: HotMatch, version: int, order: Order) -> Step:
        step = await self._reader.logged_step(hot.match, version)
        first, words = as_asked(step.entry.body.command), None
        if isinstance(first, WordedCommand) and first.text is not None:
            first, words = replace(first, text=None), await self._texts.words(first.text)
        if first != order.command or words not in (order.words, order.words or STOCK_SENTENCE):
            raise command_id_reused()
        await self._streams.confirm_durable()
        return step
