"""Disputes as players, spectators and referees read them."""

import asyncio

from domain.match.aggregate import Match
from domain.record.annexes import Dispute, is_voided
from domain.streams.disputes import DisputeFiled, Docket, disputes_stream, filing_stream
from projections.lists import open_disputes as open_list
from service.app import App
from service.limits.inputs import Page, PageRequest, checked_id, not_found
from service.matches.access import own_sight, present_sight
from service.matches.reader import unless_spoiled
from service.players.auth.caller import Caller, Role
from service.views.disputes import DisputeView
from service.views.matches import MatchView


def my_roles(caller: Caller) -> list[Role]:
    """So that a client knows whether to offer the referee's desk."""
    if caller.rejection is not None:
        raise caller.rejection
    return sorted(caller.roles)


async def dispute(app: App, caller: Caller, dispute_id: str) -> DisputeView:
    caller.require_player()
    return await _view(app, caller, await disputed_match(app, dispute_id), dispute_id)


async def open_disputes(
    app: App, caller: Caller, after: str | None, first: int
) -> Page[DisputeView]:
    caller.require_role(Role.REFEREE)
    request = PageRequest.checked(after, first, app.settings.limits)

    async def row(listed: open_list.Listed) -> DisputeView:
        match = await app.reader.latest(listed.match_id)
        return await _view(app, caller, match, listed.dispute_id)

    found = await open_list.read(app.lists, request.after, request.size + 1)
    page = request.page([(listed, listed.cursor) for listed in found])
    views = await asyncio.gather(*map(unless_spoiled, map(row, page.nodes)))
    return Page([view for view in views if view is not None], page.page_info)


async def disputes_of(view: MatchView, caller: Caller) -> list[DisputeView]:
    """All of them, whichever version `view` shows."""
    app = view.app
    if not (disputes := await _disputes(app, view.match_id)):
        return []
    latest = await app.reader.latest(view.match_id)
    sight = present_sight(latest.outline, caller, view.sight)
    return [DisputeView(app, found, latest, sight) for found in disputes.values()]


async def voided(view: MatchView) -> bool:
    return is_voided((await _disputes(view.app, view.match_id)).values())


async def disputed_match(app: App, dispute_id: str) -> Match:
    for event in await app.streams.read(filing_stream(checked_id("dispute", dispute_id))):
        if isinstance(event, DisputeFiled):
            return await app.reader.latest(event.match_id)
    raise not_found("dispute")


async def _view(app: App, caller: Caller, match: Match, dispute_id: str) -> DisputeView:
    sight = own_sight(match.outline, caller)
    found = (await _disputes(app, match.id)).get(dispute_id)
    if found is None:
        raise not_found("dispute")
    return DisputeView(app, found, match, sight)


async def _disputes(app: App, match_id: str) -> dict[str, Dispute]:
    events = await app.streams.read(disputes_stream(match_id), often_empty=True)
    return Docket.of(match_id, events).disputes
