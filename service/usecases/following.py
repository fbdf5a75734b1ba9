"""Following a match as it is played."""

from collections.abc import AsyncGenerator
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
    ) -> AsyncGenerator[UpdateView, None]:
        """Raises at once if she can't follow. The stream ends with the match."""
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
        return self._updates(caller, seen, latest)

    async def _updates(
        self, caller: Caller, seen: Match, latest: Match
    ) -> AsyncGenerator[UpdateView, None]:
        access, known = own_access(latest.outline, caller), latest.version
        with (
            self.subscriptions.open(caller) as subscription,
            self.feeds.join(latest, subscription) as feed,
        ):
            del latest  # A waiting subscriber must not keep an old version in memory.
            backlog: list[Step] = []
            while not seen.outline.is_over:
                version = seen.version + 1
                while version > feed.latest.outline.version:
                    await subscription.wait()
                moment = None if backlog else feed.moment(version)
                if moment is None:
                    backlog = backlog or await self._backlog(feed, seen)
                    moment = Moment(backlog.pop(0))
                await subscription.require_open()
                if moment.entry.link.previous != seen.outline.hash:
                    raise history_changed()
                reseated = moment.match.outline.seats is not seen.outline.seats
                seen = moment.match
                if version <= known:  # An old rendering may hold words now erased.
                    moment = Moment(Step(moment.entry, seen))
                elif reseated:
                    access = own_access(seen.outline, caller)
                yield UpdateView.of(self.lookups, moment, access)
                del moment

    async def _backlog(self, feed: Feed, seen: Match) -> list[Step]:
        until = min(seen.version + _BACKLOG_PAGE, feed.latest.version)
        return await self.reader.steps_after(seen, until)
