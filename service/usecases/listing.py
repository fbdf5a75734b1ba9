"""The lobby and a player's own matches, as pages and live."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Hashable

from domain.match.outline import Outline
from domain.values.errors import Code, Refusal
from projections.lists import lobby as open_matches
from projections.lists import player_matches, turns
from projections.lists.pages import Listed
from service.app import App
from service.limits.inputs import Page, PageRequest, checked_key
from service.matches.access import Sight
from service.matches.reader import unless_spoiled
from service.players.auth.caller import Caller
from service.views.matches import MatchView

_LOOK_AGAIN_SECONDS = 3.0
_LOBBY_REST_SECONDS = 0.25


async def lobby(
    app: App, caller: Caller, game: str | None, after: str | None, first: int
) -> Page[MatchView]:
    player = caller.require_player()
    request = PageRequest.checked(after, first, app.settings.limits)
    listed = await open_matches.read(app.lists, _known(app, game), request.after, first + 1)
    return await _page(app, player, request, listed, open_matches.is_listed)


async def my_matches(
    app: App, caller: Caller, after: str | None, first: int, *, awaiting_me: bool = False
) -> Page[MatchView]:
    player = caller.require_player()
    request = PageRequest.checked(after, first, app.settings.limits)
    if awaiting_me:
        listed = await turns.read(app.lists, player, request.after, first + 1)
        return await _page(app, player, request, listed, lambda o: player in turns.calls(o))
    listed = await player_matches.read(app.lists, player, request.after, first + 1)
    return await _page(app, player, request, listed, lambda o: o.seat_of(player) is not None)


async def lobby_updates(
    app: App, caller: Caller, game: str | None, first: int
) -> AsyncGenerator[Page[MatchView], None]:
    """The lobby's first page: now, and after each change. Raises at once for bad input."""
    caller.require_player()
    PageRequest.checked(None, first, app.settings.limits)
    return _live(
        app,
        caller,
        open_matches.channel(_known(app, game)),
        glance=lambda: open_matches.last_change(app.lists, game),
        read=lambda: lobby(app, caller, game, None, first),
        rest_seconds=_LOBBY_REST_SECONDS,
    )


async def my_turns(app: App, caller: Caller, first: int) -> AsyncGenerator[Page[MatchView], None]:
    """The matches that await her: now, and after each change. Raises at once for bad input."""
    player = caller.require_player()
    PageRequest.checked(None, first, app.settings.limits)
    return _live(
        app,
        caller,
        turns.channel(player),
        glance=lambda: turns.read(app.lists, player, None, first + 1),
        read=lambda: my_matches(app, caller, None, first, awaiting_me=True),
    )


async def _live(
    app: App,
    caller: Caller,
    channel: str,
    *,
    glance: Callable[[], Awaitable[object]],
    read: Callable[[], Awaitable[Page[MatchView]]],
    rest_seconds: float = 0,
) -> AsyncGenerator[Page[MatchView], None]:
    """`glance` is cheap, and differs whenever the page may. A list that is away is waited for."""
    glanced: object = None
    sent: Hashable = None
    with (
        app.subscriptions.open(caller) as subscription,
        app.signals.listening(channel, subscription.wake),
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
            # Any signal may be lost, so look now and then unasked.
            timer = asyncio.get_running_loop().call_later(_LOOK_AGAIN_SECONDS, subscription.wake)
            try:
                await subscription.wait()
            finally:
                timer.cancel()


def _content(page: Page[MatchView]) -> Hashable:
    return tuple(view.hash for view in page.nodes), page.page_info.has_next_page


def _known(app: App, game: str | None) -> str | None:
    return None if game is None else app.catalogue.latest(checked_key("game", game)).id


async def _page(
    app: App, player: str, request: PageRequest, listed: Listed, belongs: Callable[[Outline], bool]
) -> Page[MatchView]:
    """A match that has left the list since it was read is left out: she may no longer see it."""
    page = request.page(listed)
    views = []
    for match in await asyncio.gather(*map(unless_spoiled, map(app.reader.find, page.nodes))):
        if match is not None and belongs(match.outline):
            is_seated = match.outline.seat_of(player) is not None
            views.append(MatchView(app, match, Sight(player=player if is_seated else None)))
    return Page(views, page.page_info)
