"""From a list's match ids to a page of views."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from domain.match.aggregate import Match
from domain.match.outline import Outline
from projections.index.search import Listed
from service.limits.pages import Page, PageRequest
from service.matches.access import Access
from service.matches.summaries import Summaries
from service.views.lists import ListedMatches
from service.views.lookups import Lookups
from service.views.matches import MatchView


@dataclass(frozen=True)
class MatchPages:
    summaries: Summaries
    lookups: Lookups

    def view_of(self, view: MatchView, player: str) -> MatchView:
        """A listed match as one of its players sees it."""
        return MatchView(self.lookups, view.aggregate, Access(player=player))

    async def page(
        self, request: PageRequest, listed: Listed, access_to: Callable[[Outline], Access | None]
    ) -> Page[MatchView]:
        """Turns listed match ids into a page of views.

        `access_to` gives None for a match that has left the list meanwhile. It is left out, since
        the caller may no longer see it.
        """
        page = request.page(listed)

        def views(matches: Sequence[Match]) -> list[MatchView]:
            return [
                MatchView(self.lookups, match, access)
                for match in matches
                if (access := access_to(match.outline)) is not None
            ]

        async def folded() -> list[MatchView]:
            return views(await self.summaries.folded(page.nodes))

        return Page(
            ListedMatches(views(await self.summaries.of(page.nodes)), folded), page.page_info
        )
