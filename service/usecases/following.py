"""Following a match as it is played."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass

from domain.match.aggregate import Match, Step
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from service.limits.inputs import checked_key
from service.matches.access import Access, own_access
from service.matches.feeds import Feeds, Moment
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
        """Streams a match's updates until it ends. Raises at once if the caller may not watch."""
        caller.require_player()
        if after_hash is not None:
            checked_key("afterHash", after_hash)
        latest = await self.reader.latest(match_id)
        access = own_access(latest.outline, caller)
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
            access = own_access(latest.outline, caller)
        if after_version > latest.version:
            raise history_changed()
        seen = await self.reader.at(latest, after_version)
        if after_hash not in (None, seen.outline.hash):
            raise history_changed()
        return self._updates(caller, seen, latest, access)

    async def _updates(
        self, caller: Caller, seen: Match, latest: Match, access: Access
    ) -> AsyncGenerator[UpdateView, None]:
        """One subscriber's updates after `seen`, each once and in order."""
        known = latest.version
        with (
            self.subscriptions.open(caller, following=latest.id) as subscription,
            self.feeds.join(latest, subscription) as feed,
        ):
            del latest  # A waiting subscriber must not keep an old version in memory.
            backlog: list[Step] = []
            while not seen.outline.is_over:
                version = seen.outline.version
                while version >= feed.latest.outline.version:
                    await subscription.wait()
                moment = None if backlog else feed.moment(version + 1)
                if moment is None:
                    until = min(version + _BACKLOG_PAGE, feed.latest.version)
                    backlog = backlog or await self.reader.steps_after(seen, until)
                    moment = Moment(backlog.pop(0))
                await subscription.require_open()
                if moment.entry.link.previous != seen.outline.hash:
                    raise history_changed()
                if version < known:  # An old rendering may hold words now erased.
                    moment = Moment(Step(moment.entry, moment.match))
                elif moment.match.outline.seats is not seen.outline.seats:
                    access = own_access(moment.match.outline, caller)
                seen = moment.match
                yield UpdateView.of(self.lookups, moment, access)
                del moment
