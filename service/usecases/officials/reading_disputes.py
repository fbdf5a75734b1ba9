"""Disputes as players, spectators and referees read them."""

from dataclasses import dataclass

from domain.match.aggregate import Match
from domain.record.annexes import Dispute
from domain.streams.disputes import DisputeFiled, filing_stream
from projections.index import open_disputes as open_rows
from projections.index.results import voided_among
from service.limits.inputs import checked_id, not_found
from service.limits.pacing import each_of
from service.limits.pages import Page, PageRequest
from service.matches.access import own_access, present_access
from service.matches.case_files import CaseFiles
from service.matches.feeds import Feeds
from service.matches.reader import unless_spoiled
from service.players.auth.caller import Caller
from service.settings.limits import Limits
from service.store.index import Index
from service.store.streams import Streams
from service.views.disputes import DisputeView, RulingView
from service.views.later import Later
from service.views.lookups import Lookups
from service.views.matches import MatchView


@dataclass(frozen=True)
class ReadingDisputes:
    cases: CaseFiles
    feeds: Feeds
    streams: Streams
    index: Index
    lookups: Lookups
    limits: Limits

    async def case_file(self, caller: Caller, match_id: str) -> MatchView:
        caller.require_player()
        match = await self.cases.match(match_id)
        return MatchView(self.lookups, match, own_access(match.outline, caller))

    async def dispute(self, caller: Caller, dispute_id: str) -> DisputeView:
        caller.require_player()
        return await self._view(caller, await self.disputed_match(dispute_id), dispute_id)

    async def open_disputes(
        self, caller: Caller, after: str | None, first: int
    ) -> Page[DisputeView]:
        request = PageRequest.checked(after, first, self.limits)

        async def view_of(match_id: str, dispute_id: str) -> DisputeView:
            return await self._view(caller, await self.cases.match(match_id), dispute_id)

        found = await self.index.read(open_rows.page, caller.groups, request.after, first + 1)
        page = request.page([(row[:2], row[2]) for row in found])
        views = await each_of(page.nodes, lambda ids: unless_spoiled(view_of(*ids)))
        return Page([view for view in views if view is not None], page.page_info)

    async def disputes_of(self, view: MatchView, caller: Caller) -> list[DisputeView]:
        """All of a match's disputes, whichever version `view` shows."""
        if not (disputes := await self._disputes(view.match_id)):
            return []
        latest = await self.cases.match(view.match_id)
        access = present_access(latest.outline, caller, view.access)
        return [DisputeView(self.lookups, found, latest, access) for found in disputes.values()]

    def voided(self, view: MatchView) -> bool | Later[bool]:
        if (known := self.feeds.is_voided(view.aggregate)) is not None:
            return known
        return Later(self.feeds.learn_voided, view.aggregate, self._is_voided)

    async def _is_voided(self, match_id: str) -> bool:
        docket = await self.cases.docket(match_id)
        if docket.voiding is None and len(docket.events) < docket.version:  # One is damaged.
            return bool(await self.index.glance(voided_among, [match_id]))
        return docket.voiding is not None

    async def voiding_of(self, view: MatchView, caller: Caller) -> RulingView | None:
        if (ruling := (await self.cases.docket(view.match_id)).voiding) is None:
            return None
        latest = await self.cases.match(view.match_id)
        return RulingView(self.lookups, ruling, present_access(latest.outline, caller, view.access))

    async def disputed_match(self, dispute_id: str) -> Match:
        for event in await self.streams.read(filing_stream(checked_id("dispute", dispute_id))):
            if isinstance(event, DisputeFiled):
                return await self.cases.match(event.match_id)
        raise not_found("dispute")

    async def _view(self, caller: Caller, match: Match, dispute_id: str) -> DisputeView:
        access = own_access(match.outline, caller)
        found = (await self._disputes(match.id)).get(dispute_id)
        if found is None:
            raise not_found("dispute")
        return DisputeView(self.lookups, found, match, access)

    async def _disputes(self, match_id: str) -> dict[str, Dispute]:
        return (await self.cases.docket(match_id)).disputes
