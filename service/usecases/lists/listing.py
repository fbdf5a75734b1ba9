"""The lobby and a player's own matches, as pages and live."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Hashable
from dataclasses import dataclass

from domain.game.catalogue import Catalogue
from domain.match.outline import MatchStatus, Outline
from domain.values.errors import Code, Refusal
from projections.index.search import Listed
from projections.lists import lobby as open_matches
from projections.lists import turns
from projections.lists.store import ListStore
from projections.redis.signals import Signals
from service.limits.inputs import checked_key
from service.limits.pages import Page, PageRequest
from service.matches.access import Access
from service.players.auth.caller import Caller
from service.players.blocks import Blocks
from service.players.subscriptions import Subscriptions
from service.settings.limits import Limits
from service.store.history import History
from service.usecases.lists.match_pages import MatchPages
from service.views.matches import MatchView

_LOOK_AGAIN_SECONDS = 3.0
_LOBBY_REST_SECONDS = 0.25


@dataclass(frozen=True)
class Listing:
    lists: ListStore
    history: History
    pages: MatchPages
    blocks: Blocks
    signals: Signals
    subscriptions: Subscriptions
    catalogue: Catalogue
    limits: Limits

    async def lobby(
        self, caller: Caller, game: str | None, after: str | None, first: int
    ) -> Page[MatchView]:
        player = caller.require_player()
        request = PageRequest.checked(after, first, self.limits)
        listed = await open_matches.read(self.lists, self._known(game), request.after, first + 1)
        apart = (await self.blocks.apart_from([player])).get(player, set())

        def is_offered(outline: Outline) -> bool:
            """A table that refused a blocked player as full would give the block away."""
            return open_matches.is_listed(outline) and apart.isdisjoint(outline.people_expected)

        return await self._page(player, request, listed, is_offered)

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
    ) -> AsyncGenerator[Page[MatchView], None]:
        """The lobby's first page: now, and after each change. Raises at once for bad input."""
        caller.require_player()
        PageRequest.checked(None, first, self.limits)
        return self._live(
            caller,
            open_matches.channel(self._known(game)),
            glance=lambda: open_matches.last_change(self.lists, game),
            read=lambda: self.lobby(caller, game, None, first),
            rest_seconds=_LOBBY_REST_SECONDS,
        )

    async def my_turns(
        self, caller: Caller, first: int, *, invitations: bool = False
    ) -> AsyncGenerator[Page[MatchView], None]:
        """The matches that await the caller: now, and after each change.

        Bad input raises at once.
        """
        player = caller.require_player()
        PageRequest.checked(None, first, self.limits)
        return self._live(
            caller,
            turns.channel(player),
            glance=lambda: turns.read(self.lists, player, None, first + 1, invitations),
            read=lambda: self.my_matches(
                caller, None, first, awaiting_me=True, invitations=invitations
            ),
        )

    async def _live(
        self,
        caller: Caller,
        channel: str,
        *,
        glance: Callable[[], Awaitable[object]],
        read: Callable[[], Awaitable[Page[MatchView]]],
        rest_seconds: float = 0,
    ) -> AsyncGenerator[Page[MatchView], None]:
        """Streams a page whenever it changes, and waits out an outage.

        `glance` is a cheap value that changes whenever the page may have.
        """
        glanced: object = None
        sent: Hashable = None
        with (
            self.subscriptions.open(caller) as subscription,
            self.signals.listening(channel, subscription.wake),
        ):
            while True:
                try:
                    seen = await glance()
                    page = None if seen == glanced else await read()
                    glanced = seen
                except Refusal as refusal:
                    if refusal.code is not Code.UNAVAILABLE:
                        raise
                    page = None
                if page is not None and _content(page) != sent:
                    sent = _content(page)
                    await subscription.require_open()
                    yield page
                await asyncio.sleep(rest_seconds)
                # A signal may be lost, so also look at regular intervals.
                await subscription.wait_at_most(_LOOK_AGAIN_SECONDS)

    def _known(self, game: str | None) -> str | None:
        return None if game is None else self.catalogue.latest(checked_key("game", game)).id

    async def _page(
        self, player: str, request: PageRequest, listed: Listed, belongs: Callable[[Outline], bool]
    ) -> Page[MatchView]:
        def access_to(outline: Outline) -> Access | None:
            is_seated = outline.seat_of(player) is not None
            return Access(player=player if is_seated else None) if belongs(outline) else None

        return await self.pages.page(request, listed, access_to)


def _content(page: Page[MatchView]) -> Hashable:
    return tuple(view.hash for view in page.nodes), page.page_info.has_next_page
