"""One feed for each match that has subscribers here. It keeps the last few entries for them all."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

from domain.game.vocabulary import Table
from domain.match.aggregate import DamagedLog, Match, Step, replay
from domain.match.chain import match_stream
from domain.streams.disputes import disputes_stream
from domain.values.errors import Code, Refusal
from projections.copies.streams import StreamCopies
from projections.redis.connection import RedisAway
from projections.redis.keyspace import Keyspace
from projections.redis.signals import Signals
from service.matches.hot import HotMatches
from service.matches.loader import read_links
from service.matches.reader import Reader
from service.matches.receipts import Receipts
from service.matches.renderings import Renderings
from service.players.subscriptions import Subscription

_KEPT_MOMENTS = 4
_LOOK_AGAIN_SECONDS = 2.0
_CONFIRMED_SECONDS = 1.0
_FEEDS_PER_LOOK = 200

logger = logging.getLogger(__name__)


class SharedParts:
    """The views that viewers of one version share, so that each is rendered once."""

    __slots__ = (
        "confirmed_until",
        "entries",
        "game",
        "player_changes",
        "public_entry",
        "receipt",
        "seats",
        "seed",
        "table",
    )

    def __init__(self, before: "SharedParts | None" = None, receipt: str = "") -> None:
        self.receipt = receipt
        """The receipt that all viewers get, if the entry's writer has signed one."""
        self.seed = ""
        """The seed, if this entry ends the match and this process held it."""
        self.confirmed_until = 0.0
        """Until when the log need not be asked for that ending, since it has just taken it."""
        self.entries: dict[Hashable, Any] = {}
        self.public_entry: Any = None
        self.table: Table | None = None
        self.game: Any = before.game if before else None
        self.seats: Sequence[Any] = before.seats if before else ()
        """As last shown. Those that have not changed are shown again."""
        self.player_changes: int = before.player_changes if before else 0
        """The count of changes to players when the seats were last shown."""


class Moment:
    """One version of a match, with a cache of whatever its viewers derive from it."""

    __slots__ = ("entry", "match", "parts", "renderings", "views")

    def __init__(self, step: Step, before: "Moment | None" = None, receipt: str = "") -> None:
        self.entry, self.match = step
        self.views: dict[Hashable, Any] = {}
        self.parts: SharedParts = SharedParts(before.parts if before else None, receipt)
        self.renderings: Renderings = Renderings(before.renderings if before else None)


class Feed:
    def __init__(self, match: Match) -> None:
        self.latest = match
        self.expected = 0
        """A version that this process is about to announce, so its signal from Redis can be
        ignored.
        """
        self.subscriptions: dict[Subscription, None] = {}
        """In the order in which they joined."""
        self.hurry = asyncio.Event()
        self._recent: deque[Moment | Step] = deque(maxlen=_KEPT_MOMENTS)
        self.listening = ExitStack()
        self.is_voided: bool | None = None
        """None unless a subscriber has asked since the match's disputes last changed."""
        self.dispute_signals: int | None = None
        """How many were heard, or None while nobody listens for them."""

    def hear_dispute(self, _message: object) -> None:
        self.is_voided, self.dispute_signals = None, (self.dispute_signals or 0) + 1

    def moment(self, version: int) -> Moment | None:
        back = self.latest.outline.version - version
        if not 0 <= back < len(self._recent):
            return None
        if isinstance(found := self._recent[-1 - back], Step):
            found = self._recent[-1 - back] = Moment(found)
        return found

    def add(self, step: Step, receipt: str = "") -> Moment:
        link = step.entry.link
        if (known := self.moment(link.version)) and known.entry.link.hash == link.hash:
            return known
        if link.previous != self.latest.outline.hash:
            self.hurry.set()
            return Moment(step, None, receipt)
        before = self.moment(link.version - 1)
        moment = Moment(step, before, receipt)
        if before:  # Its subscribers have had its views, but for the few who lag.
            self._recent[-1] = Step(before.entry, before.match)
        self.latest = step.match
        self._recent.append(moment)
        for subscription in self.subscriptions:
            subscription.wake()
        return moment


class Feeds:
    def __init__(
        self,
        reader: Reader,
        hot: HotMatches,
        copies: StreamCopies,
        signals: Signals,
        keyspace: Keyspace,
        receipts: Receipts,
    ) -> None:
        self._receipts = receipts
        self._hot = hot
        self._keyspace = keyspace
        self._reader = reader
        self._copies = copies
        self._signals = signals
        self._feeds: dict[str, tuple[Feed, asyncio.Task[None]]] = {}

    @contextmanager
    def join(self, match: Match, subscription: Subscription) -> Iterator[Feed]:
        if match.id not in self._feeds:
            feed = Feed(match)
            self._feeds[match.id] = feed, asyncio.create_task(self._keep_up(feed))
        feed, task = self._feeds[match.id]
        if feed.latest.outline.hash != match.outline.hash:
            feed.hurry.set()
        feed.subscriptions[subscription] = None
        try:
            yield feed
        finally:
            del feed.subscriptions[subscription]
            if not feed.subscriptions:
                task.cancel()
                self._forget(feed)

    def expect(self, step: Step) -> None:
        if found := self._feeds.get(step.match.id):
            found[0].expected = step.match.version

    def announce(self, step: Step, receipt: str) -> Moment:
        """Passes an entry that this process committed to the match's subscribers."""
        found = self._feeds.get(step.match.id)
        moment = found[0].add(step, receipt) if found else Moment(step, None, receipt)
        if step.match.outline.is_over:
            moment.parts.seed = self._hot.retire(step.match)
            moment.parts.confirmed_until = time.monotonic() + _CONFIRMED_SECONDS
        return moment

    def is_voided(self, match: Match) -> bool | None:
        """Whether the match of a live update is voided, if its feed knows."""
        feed = self._feed_at(match)
        return feed.is_voided if feed and self._signals.is_up else None

    async def learn_voided(self, match: Match, read: Callable[[str], Awaitable[bool]]) -> bool:
        """Reads that, and has the match's feed remember it until its disputes change."""
        if (feed := self._feed_at(match)) is None:
            return await read(match.id)
        if feed.dispute_signals is None:
            feed.dispute_signals = 0  # The first says that listening has begun.
            listening = self._signals.listening(disputes_stream(match.id), feed.hear_dispute)
            feed.listening.enter_context(listening)
        before = feed.dispute_signals
        is_voided = await read(match.id)
        if before and before == feed.dispute_signals:
            feed.is_voided = is_voided
        return is_voided

    def _feed_at(self, match: Match) -> Feed | None:
        found = self._feeds.get(match.id)
        return found[0] if found and found[0].latest is match else None

    async def watch_generations(self) -> None:
        """Makes every feed check its match whenever Redis starts afresh, as after a restore."""
        while True:
            await self._keyspace.next_generation()
            for feed, _ in self._feeds.values():
                feed.hurry.set()

    async def watch(self) -> None:
        """Compares all feeds with Redis at intervals, for ever, since a signal may be lost."""
        while True:
            await asyncio.sleep(_LOOK_AGAIN_SECONDS)
            feeds = [feed for feed, _ in self._feeds.values()]
            for start in range(0, len(feeds), _FEEDS_PER_LOOK):
                for feed in await self._doubtful(feeds[start : start + _FEEDS_PER_LOOK]):
                    feed.hurry.set()

    async def _doubtful(self, feeds: Sequence[Feed]) -> Sequence[Feed]:
        by_stream = {match_stream(feed.latest.id): feed for feed in feeds}
        ends = {name: (f.latest.version, f.latest.outline.hash) for name, f in by_stream.items()}
        try:
            return [by_stream[stream] for stream in await self._copies.not_ending_at(ends)]
        except RedisAway:
            return feeds

    async def _keep_up(self, feed: Feed) -> None:
        with self._signals.listening(match_stream(feed.latest.id), partial(self._hear, feed)):
            while True:
                await feed.hurry.wait()
                feed.hurry.clear()
                feed.is_voided = None  # Whatever was missed, a voiding may have been too.
                try:
                    for step in await self._reader.steps_after(feed.latest):
                        feed.add(step)
                        self._hot.overhear(step.entry.link)
                    await self._hot.overhear_until(feed.latest)
                except Refusal as refusal:
                    if refusal.code is not Code.UNAVAILABLE:
                        return self._end(feed, refusal)
                except Exception:
                    logger.exception("The feed of match %s failed to catch up.", feed.latest.id)

    def _hear(self, feed: Feed, message: bytes | None) -> None:
        """Takes another process's move from its signal, or else has the feed look for it."""
        version, _, move = (message or b"").partition(b" ")
        latest = feed.latest
        if version in (b"%d" % latest.version, b"%d" % feed.expected):
            return
        if move and version == b"%d" % (latest.version + 1):
            receipt, _, state = move.partition(b" ")
            with suppress(DamagedLog):
                link = next(read_links([state], latest.version))
                step = self._hot.overhear(link) or next(replay(latest, [link]))
                moment = feed.add(step, self._receipts.overheard(receipt))
                if step.match.outline.is_over:
                    moment.parts.seed = self._hot.retire(step.match)
                return
        feed.hurry.set()

    def _end(self, feed: Feed, reason: Refusal) -> None:
        self._forget(feed)
        for subscription in feed.subscriptions:
            subscription.end(reason)

    def _forget(self, feed: Feed) -> None:
        feed.listening.close()
        found = self._feeds.get(feed.latest.id)
        if found is not None and found[0] is feed:
            del self._feeds[feed.latest.id]
