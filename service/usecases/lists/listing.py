"""The lobby and a player's own matches, as pages and live."""

from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass
from functools import partial
from typing import cast

from domain.game.catalogue import Catalogue
from domain.match.outline import MatchStatus, Outline
from domain.values.errors import Code, Refusal
from projections.index.search import Listed
from projections.lists import lobby as open_matches
from projections.lists import turns
from projections.lists.store import ListStore
from service.limits.inputs import checked_key
from service.limits.pacing import begin_work
from service.limits.pages import Page, PageRequest
from service.matches.access import Access
from service.players.auth.caller import Caller
from service.players.blocks import Blocks
from service.settings.limits import Limits
from service.store.history import History
from service.usecases.lists.live_lists import LiveLists, Pages, Source
from service.usecases.lists.match_pages import MatchPages
from service.views.lists import ListedMatches, SharedPage
from service.views.matches import MatchView

_LOBBY_REST_SECONDS = 0.25
_BLOCKS_SECONDS = 30.0
"""How long a live lobby may take to reflect a block, whose signal was lost."""


@dataclass(frozen=True)
class Listing:
    lists: ListStore
    history: History
    pages: MatchPages
    blocks: Blocks
    live: LiveLists
    catalogue: Catalogue
    limits: Limits

    async def lobby(
        self, caller: Caller, game: str | None, after: str | None, first: int
    ) -> Page[MatchView]:
        player = caller.require_player()
        request = PageRequest.checked(after, first, self.limits)
        pages = await self._lobby_pages(self._known(game), request)
        return pages.own(player) or pages.usual

    async def my_matches(
        self,
        caller: Caller,
        after: str | None,
        first: int,
        *,
        awaiting_me: bool = False,
        invitations: bool = False,
        status: MatchStatus | None = None,
    ) -> Page[MatchView]:
        player = caller.require_player()
        request = PageRequest.checked(after, first, self.limits)
        if awaiting_me and status:
            problem = "Give `awaitingMe` or `status`, not both."
            raise Refusal(Code.BAD_INPUT, problem, field="status")
        if awaiting_me:
            listed = await turns.read(self.lists, player, request.after, first + 1, invitations)
            return await self._page(
                player, request, listed, lambda o: turns.awaits(o, player, invitations)
            )

        def is_hers(outline: Outline) -> bool:
            return outline.seat_of(player) is not None and status in (None, outline.status)

        listed = await self.history.matches_of(player, request.after, first + 1, status)
        return await self._page(player, request, listed, is_hers)

    async def lobby_updates(
        self, caller: Caller, game: str | None, first: int
    ) -> AsyncGenerator[SharedPage, None]:
        """The lobby's first page: now, and after each change. Raises at once for bad input."""
        caller.require_player()
        request, game = PageRequest.checked(None, first, self.limits), self._known(game)

        async def read() -> Pages:
            begin_work()  # No one subscriber pays for what all of them share.
            return await self._lobby_pages(game, request)

        channel, glance = open_matches.channel(game), open_matches.glance(game)
        source = Source(channel, glance, read, _LOBBY_REST_SECONDS, _BLOCKS_SECONDS)
        return self.live.follow(caller, (channel, first), source)

    async def my_turns(
        self, caller: Caller, first: int, *, invitations: bool = False
    ) -> AsyncGenerator[SharedPage, None]:
        """The matches that await the caller: now, and after each change.

        Bad input raises at once.
        """
        player = caller.require_player()
        PageRequest.checked(None, first, self.limits)
        mine = partial(self.my_matches, awaiting_me=True, invitations=invitations)

        async def read() -> Pages:
            return Pages(await mine(caller, None, first))

        source = Source(turns.channel(player), turns.glance(player, first + 1, invitations), read)
        return self.live.follow(caller, (source.channel, first, invitations), source)

    async def _lobby_pages(self, game: str | None, request: PageRequest) -> Pages:
        listed = await open_matches.read(self.lists, game, request.after, request.size + 1)
        usual = await self.pages.page(
            request, listed, lambda outline: Access() if open_matches.is_listed(outline) else None
        )
        people = {one for view in usual.nodes for one in view.aggregate.outline.people_expected}
        apart = await self.blocks.apart_from([*people])
        concerned = people.union(*apart.values())

        def as_seen_by(player: str, views: list[MatchView]) -> list[MatchView]:
            """A table that refused a blocked player as full would give the block away."""
            return [
                view if outline.seat_of(player) is None else self.pages.view_of(view, player)
                for view in views
                for outline in [view.aggregate.outline]
                if not any(player in apart.get(one, ()) for one in outline.people_expected)
            ]

        def own(player: str) -> Page[MatchView] | None:
            if player not in concerned:
                return None
            nodes = cast(ListedMatches, usual.nodes).mapped(partial(as_seen_by, player))
            return Page(nodes, usual.page_info)

        return Pages(usual, own)

    def _known(self, game: str | None) -> str | None:
        return None if game is None else self.catalogue.latest(checked_key("game", game)).id

    async def _page(
        self, player: str, request: PageRequest, listed: Listed, belongs: Callable[[Outline], bool]
    ) -> Page[MatchView]:
        def access_to(outline: Outline) -> Access | None:
            is_seated = outline.seat_of(player) is not None
            return Access(player=player if is_seated else None) if belongs(outline) else None

        return await self.pages.page(request, listed, access_to)
