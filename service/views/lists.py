from collections.abc import Awaitable, Callable, Iterable

from service.views.matches import MatchView


class ListedMatches(list[MatchView]):
    """A page's matches, from their summaries. For a field that needs a game's state, a transport
    takes `await folded()` in their place.
    """

    def __init__(
        self, views: Iterable[MatchView], folded: Callable[[], Awaitable[list[MatchView]]]
    ) -> None:
        super().__init__(views)
        self.folded = folded
