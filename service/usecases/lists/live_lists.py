"""Live lists of matches. A process reads each once for a change, however many follow it."""

import asyncio
import math
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from domain.values.errors import Code, Refusal
from projections.lists.store import Command, ListStore
from projections.redis.connection import RedisAway
from projections.redis.signals import Signals
from service.limits.pages import Page
from service.matches.renderings import Renderings
from service.players.auth.caller import Caller
from service.players.known import KnownPlayers
from service.players.subscriptions import Subscription, Subscriptions
from service.views.lists import SharedPage
from service.views.matches import MatchView

_LOOK_AGAIN_SECONDS = 3.0
_LISTS_PER_LOOK = 200


class Pages(NamedTuple):
    usual: Page[MatchView]
    own: Callable[[str], Page[MatchView] | None] = lambda _: None
    """The page of a player who doesn't get the usual one."""


class Source(NamedTuple):
    channel: str
    glance: Sequence[Command]
    """Cheap commands, whose replies change whenever the list does."""
    read: Callable[[], Awaitable[Pages]]
    rest_seconds: float = 0
    """The least time between two changes."""
    longest_seconds: float = math.inf
    """How long a reading may last, if it also depends on something that `glance` misses."""


class _Reading(NamedTuple):
    pages: Pages
    usual: SharedPage
    content: Hashable
    names: dict[str, str | None]


class _LiveList:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.subscriptions: set[Subscription] = set()
        self.newcomers: set[Subscription] = set()
        """Those who wait for a reading that begins after they came."""
        self.latest: _Reading | None = None
        self.failure: Exception | None = None
        self.glanced: object = None
        self.read_at = 0.0
        self.hurry = asyncio.Event()

    def outdate(self) -> None:
        self.glanced = None
        self.hurry.set()


class LiveLists:
    def __init__(
        self, lists: ListStore, signals: Signals, subscriptions: Subscriptions, known: KnownPlayers
    ) -> None:
        self._lists = lists
        self._signals = signals
        self._subscriptions = subscriptions
        self._known = known
        self._live: dict[Hashable, tuple[_LiveList, asyncio.Task[None]]] = {}
        self._watching: asyncio.Task[None] | None = None
        known.listeners.append(self._player_changed)

    async def follow(
        self, caller: Caller, key: Hashable, source: Source
    ) -> AsyncGenerator[SharedPage, None]:
        """Streams a page whenever it or a name on it changes, and waits out an outage.

        Callers with an equal `key` share the first one's source.
        """
        player, sent = caller.require_player(), None
        with (
            self._subscriptions.open(caller) as subscription,
            self._joined(key, source, subscription) as live,
        ):
            while True:
                await subscription.wait()
                if live.failure is not None:
                    raise live.failure
                if (reading := live.latest) is None or subscription in live.newcomers:
                    continue
                page, content = reading.usual, reading.content
                if (own := reading.pages.own(player)) is not None:
                    page = SharedPage(own, page.renderings, player)
                    content = _content(own, reading.names)
                if content != sent:
                    sent = content
                    yield page

    @contextmanager
    def _joined(
        self, key: Hashable, source: Source, subscription: Subscription
    ) -> Iterator[_LiveList]:
        if key not in self._live or self._live[key][0].failure:
            live = _LiveList(source)
            self._live[key] = live, asyncio.create_task(self._keep_up(live))
        self._watching = self._watching or asyncio.create_task(self._watch())
        live, task = self._live[key]
        live.subscriptions.add(subscription)
        live.newcomers.add(subscription)
        live.hurry.set()
        try:
            yield live
        finally:
            live.subscriptions.remove(subscription)
            live.newcomers.discard(subscription)
            if not live.subscriptions:
                task.cancel()
                if self._live.get(key) == (live, task):
                    del self._live[key]
            if not self._live and self._watching is not None:
                self._watching.cancel()
                self._watching = None

    async def _keep_up(self, live: _LiveList) -> None:
        with self._signals.listening(live.source.channel, lambda _: live.hurry.set()):
            while live.failure is None:
                await live.hurry.wait()
                live.hurry.clear()
                try:
                    await self._refresh(live)
                except Exception as error:
                    live.glanced = None
                    if not isinstance(error, Refusal) or error.code is not Code.UNAVAILABLE:
                        live.failure = error
        for subscription in live.subscriptions:
            subscription.wake()

    async def _refresh(self, live: _LiveList) -> None:
        newcomers = set(live.newcomers)
        glanced = await self._lists.read(*live.source.glance)
        has_changed, live.glanced = glanced != live.glanced, glanced
        if not has_changed and not newcomers:
            return
        pages = await live.source.read()
        people = {player for view in pages.usual.nodes for player in view.aggregate.outline.people}
        changes = self._known.changes
        names = {player: await self._known.name(player) for player in people}
        usual = SharedPage(pages.usual, Renderings(), None)
        live.latest = _Reading(pages, usual, _content(pages.usual, names), names)
        if changes != self._known.changes:
            live.outdate()
        live.newcomers -= newcomers
        for subscription in live.subscriptions if has_changed else newcomers:
            subscription.wake()
        if has_changed:
            live.read_at = time.monotonic()
            await asyncio.sleep(live.source.rest_seconds)

    async def _watch(self) -> None:
        """Compares all live lists with Redis at intervals, since a signal may be lost."""
        compared = None
        while True:
            await asyncio.sleep(_LOOK_AGAIN_SECONDS)
            lists, now = [live for live, _ in self._live.values()], time.monotonic()
            for live in lists:
                if live.glanced is None or now - live.read_at > live.source.longest_seconds:
                    live.outdate()
            with suppress(RedisAway, Refusal):
                progress, _ = await self._lists.run()
                if progress != compared:  # No list changes unless the follower moves on.
                    for start in range(0, len(lists), _LISTS_PER_LOOK):
                        await self._compare(lists[start : start + _LISTS_PER_LOOK])
                    compared = progress

    async def _compare(self, lists: Sequence[_LiveList]) -> None:
        replies = iter(await self._lists.read(*(c for live in lists for c in live.source.glance)))
        for live in lists:
            if [next(replies) for _ in live.source.glance] != live.glanced:
                live.hurry.set()

    def _player_changed(self, player_id: str | None) -> None:
        for live, _ in self._live.values():
            names = live.latest.names if live.latest else {}
            if names and (player_id is None or player_id in names):
                live.outdate()


def _content(page: Page[MatchView], names: dict[str, str | None]) -> Hashable:
    rows = ((view.hash, *map(names.get, view.aggregate.outline.people)) for view in page.nodes)
    return tuple(rows), page.page_info.has_next_page
