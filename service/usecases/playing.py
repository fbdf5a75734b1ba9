"""Commands on a match that exists."""

from domain.match import commands as cmd
from service.app import App
from service.limits.inputs import checked_key, checked_words
from service.matches.access import Sight
from service.matches.feeds import Moment
from service.matches.writer import Order
from service.players.auth.caller import Caller
from service.views.matches import UpdateView


async def submit(
    app: App,
    caller: Caller,
    match_id: str,
    command: cmd.Command,
    command_id: str | None,
    words: str | None = None,
) -> UpdateView:
    """The aggregate decides whether the caller may do it."""
    order = Order(match_id, command, caller.require_player(), command_id, words)
    return update_for(app, caller, await app.writer.submit(order))


async def play(
    app: App,
    caller: Caller,
    *,
    match_id: str,
    move: str,
    text: str | None,
    seen_version: int | None,
    command_id: str | None,
) -> UpdateView:
    caller.require_player()
    command = cmd.Play(checked_key("move", move), seen_version=seen_version)
    words = checked_words("text", text, app.settings.limits)
    return await submit(app, caller, match_id, command, command_id, words)


def update_for(app: App, caller: Caller, moment: Moment) -> UpdateView:
    """The outcome of the caller's own command, which she may see even if it was to leave."""
    is_seated = moment.match.outline.seat_of(caller.player_id) is not None
    return UpdateView.of(app, moment, Sight(player=caller.player_id if is_seated else None))
