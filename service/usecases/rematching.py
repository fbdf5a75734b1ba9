"""The same company playing again."""

from collections.abc import Sequence

from msgspec.structs import replace

from domain.match import commands as cmd
from domain.match.aggregate import Match
from domain.match.entry import Request
from domain.match.outline import MatchStatus
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from service.app import App
from service.matches.access import Sight, is_open_to
from service.matches.feeds import Moment
from service.matches.hot import HotMatch
from service.matches.writer import Order
from service.players.auth.caller import Caller
from service.usecases.opening import open_match
from service.usecases.playing import update_for
from service.views.matches import MatchView, UpdateView


async def rematch(app: App, caller: Caller, match_id: str, command_id: str | None) -> UpdateView:
    """The first to ask opens it, and the others sit down. Asking again changes nothing."""
    player = caller.require_player()
    old = await app.reader.latest(match_id)
    if not old.outline.is_over:  # Redis may only be behind.
        old = await app.reader.from_log(match_id) or old
    _require_rematchable(old, player)
    new_id = _rematch_id(app, old.id)

    async def opener(request: Request) -> tuple[HotMatch, Sequence[Event]]:
        edition_hash = old.outline.opened.edition_hash
        return await open_match(app, new_id, old.game, old.setup.edition, edition_hash, request)

    create = Order(new_id, await _same_again(app, old), player, command_id, opener=opener)
    try:
        moment = await app.writer.submit(create)
    except Refusal as refusal:
        # It exists. If she has used this command id in it, that was most likely to sit down.
        if refusal.code not in (Code.WRONG_STATUS, Code.COMMAND_ID_REUSED):
            raise
        moment = await _sit_down(app, Order(new_id, cmd.JoinMatch(), player, command_id))
    return update_for(app, caller, moment)


async def rematch_of(view: MatchView) -> MatchView | None:
    """The match that repeats this one, if any. Views are shared, so it goes by the sight alone."""
    if not view.aggregate.outline.is_over:
        return None
    match = await view.app.reader.find(_rematch_id(view.app, view.match_id))
    if match is None:
        return None
    player = view.sight.player or view.sight.referee
    if match.outline.seat_of(player) is not None:
        return MatchView(view.app, match, Sight(player=player))
    if view.sight.referee:
        return MatchView(view.app, match, Sight(referee=player))
    is_open = is_open_to(match.outline, player or "")
    return MatchView(view.app, match, Sight()) if is_open else None


def _rematch_id(app: App, match_id: str) -> str:
    return app.secret.derive_id("rematch", match_id)


def _require_rematchable(old: Match, player: str) -> None:
    if old.outline.seat_of(player) is None:
        raise Refusal(Code.FORBIDDEN, "Only a player of this match may ask for a rematch.")
    if not old.outline.is_over:
        raise Refusal(Code.WRONG_STATUS, "This match is not over. Ask for a rematch once it is.")
    if old.outline.started_version is None:
        raise Refusal(Code.WRONG_STATUS, "This match never started. Create a new one instead.")


async def _same_again(app: App, old: Match) -> cmd.Command:
    (first,) = await app.reader.entries(old, 0, 1)
    company = tuple(
        cmd.Companion(None if seat.is_bot else seat.player, seat.character)
        for seat in old.outline.seats
    )
    again = cmd.Rematch(old.id, company)
    return replace(
        first.body.command, character=None, first_seat=old.outline.first_seat, rematch=again
    )


async def _sit_down(app: App, order: Order) -> Moment:
    """If she sits there already, the latest entry."""
    try:
        return await app.writer.submit(order)
    except Refusal as refusal:
        is_seated = refusal.code is Code.BAD_INPUT
        match = await app.reader.from_log(order.match_id) if is_seated else None
        if match is None or match.outline.seat_of(order.player) is None:
            raise
    if match.outline.status is MatchStatus.ABANDONED and match.outline.started_version is None:
        raise Refusal(Code.WRONG_STATUS, "The rematch was abandoned. Create a new match instead.")
    return Moment(await app.reader.logged_step(match, match.version))
