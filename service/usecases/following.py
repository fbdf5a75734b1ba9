"""Following a match as it is played."""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from dataclasses import dataclass

from domain.match.aggregate import Match, Step
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from service.limits.inputs import checked_key
from service.matches.access import own_access
from service.matches.feeds import Feed, Feeds, Moment
from service.matches.reader import Reader, history_changed
from service.players.auth.caller import Caller
from service.players.subscriptions import Subscriptions
from service.views.lookups import Lookups
from service.views.matches import UpdateView

_BACKLOG_PAGE = 50


@dataclass(frozen=True)
class Following:
    reader: Reader
    feeds: Feeds
    subscriptions: Subscriptions
    lookups: Lookups

    async def match_updates(
        self, caller: Caller, match_id: str, after_version: int | None, after_hash: str | None
    ) -> "Updates":
        """Streams a match's updates until it ends. Raises at once if the caller may not watch."""
        caller.require_player()
        if after_hash is not None:
            checked_key("afterHash", after_hash)
        latest = await self.reader.latest(match_id)
        own_access(latest.outline, caller)
        if after_version is None:
            if after_hash is not None:
                raise Refusal(
                    Code.BAD_INPUT,
                    "`afterHash` needs the `afterVersion` that it is for.",
                    reason=Reason.VALUE_MISSING,
                    field="afterVersion",
                )
            after_version = latest.version
        if after_version < 0:
            raise Refusal(
                Code.BAD_INPUT,
                "`afterVersion` is negative. Use 0 to start from entry 1.",
                reason=Reason.OUT_OF_RANGE,
                field="afterVersion",
            )
        if after_version > latest.version:  # Redis may be behind the log.
            latest = await self.reader.from_log(match_id) or latest
        if after_version > latest.version:
            raise history_changed()
        seen = await self.reader.at(latest, after_version)
        if after_hash not in (None, seen.outline.hash):
            raise history_changed()
        return Updates(self, caller, seen, latest)


class Updates(AsyncIterator[UpdateView]):
    """One subscriber's updates, each once and in order."""

    def __init__(self, following: Following, caller: Caller, seen: Match, latest: Match) -> None:
        self.deliver: Callable[[UpdateView], bool] | None = None
        """Sends an ordinary move at once to a waiting subscriber. What it takes is not yielded."""
        self._following = following
        self._seen = seen
        self._failure: Exception | None = None
        self._access = own_access(latest.outline, caller)
        self._views = self._follow(caller, latest)

    def __anext__(self) -> Awaitable[UpdateView]:
        return anext(self._views)

    async def aclose(self) -> None:
        await self._views.aclose()

    async def _follow(self, caller: Caller, latest: Match) -> AsyncGenerator[UpdateView, None]:
        following, known = self._following, latest.version
        with (
            following.subscriptions.open(caller, following=latest.id) as subscription,
            following.feeds.join(latest, subscription, self._take) as feed,
        ):
            del latest  # A waiting subscriber must not keep an old version in memory.
            backlog: list[Step] = []
            while not self._seen.outline.is_over:
                while self._seen.version >= feed.latest.outline.version:
                    await subscription.wait()
                if self._failure is not None:
                    raise self._failure
                moment = None if backlog else feed.moment(self._seen.version + 1)
                if moment is None:
                    backlog = backlog or await self._backlog(feed)
                    moment = Moment(backlog.pop(0))
                await subscription.require_open()
                if moment.entry.link.previous != self._seen.outline.hash:
                    raise history_changed()
                if moment.match.version <= known:  # An old rendering may hold words now erased.
                    moment = Moment(Step(moment.entry, moment.match))
                elif moment.match.outline.seats is not self._seen.outline.seats:
                    self._access = own_access(moment.match.outline, caller)
                self._seen = moment.match
                yield UpdateView.of(following.lookups, moment, self._access)
                del moment

    def _take(self, moment: Moment) -> bool:
        before, after = self._seen.outline, moment.match.outline
        is_next = moment.entry.link.previous == before.hash
        if self.deliver is None or not is_next or after.is_over or after.seats is not before.seats:
            return False
        try:
            is_taken = self.deliver(UpdateView.of(self._following.lookups, moment, self._access))
        except Exception as error:  # It must end this subscription, and not the mover's command.
            self._failure = error
            return False
        if is_taken:
            self._seen = moment.match
        return is_taken

    async def _backlog(self, feed: Feed) -> list[Step]:
        until = min(self._seen.version + _BACKLOG_PAGE, feed.latest.version)
        return await self._following.reader.steps_after(self._seen, until)
