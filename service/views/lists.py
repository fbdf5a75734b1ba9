from collections.abc import Awaitable, Callable, Hashable, Iterable

from service.limits.pages import Page
from service.matches.renderings import Renderings
from service.views.matches import MatchView
from service.views.sharing import SharedView


class ListedMatches(list[MatchView]):
    """A page's matches, from their summaries. For a field that needs a game's state, a transport
    takes `await folded()` in their place.
    """

    def __init__(
        self, views: Iterable[MatchView], folded: Callable[[], Awaitable[list[MatchView]]]
    ) -> None:
        super().__init__(views)
        self.folded = folded

    def mapped(self, change: Callable[[list[MatchView]], list[MatchView]]) -> "ListedMatches":
        async def folded() -> list[MatchView]:
            return change(await self.folded())

        return ListedMatches(change(self), folded)


class SharedPage(SharedView):
    """A live list's page."""

    def __init__(self, page: Page[MatchView], renderings: Renderings, audience: Hashable) -> None:
        self.nodes, self.page_info = page
        self.renderings, self.audience = renderings, audience
