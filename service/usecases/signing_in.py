"""Guests, and tokens that an operator issues."""

from collections.abc import Collection
from datetime import timedelta
from uuid import uuid4

from domain.values.errors import Code, Refusal
from service.app import App
from service.limits.inputs import checked_id, checked_name, not_found
from service.players.auth.caller import Caller, Role
from service.players.auth.tokens import issue_token
from service.views.players import Credentials, PlayerView


async def create_guest(app: App, name: str) -> Credentials:
    if not app.settings.sign_in.guests:
        raise Refusal(Code.FORBIDDEN, "This server takes no guests. Use its own sign-in.")
    return _credentials(app, await _register(app, name), (), is_guest=True)


def renew_token(app: App, caller: Caller) -> Credentials:
    """Only for guests: a role must not outlive the token that the operator gave it in."""
    player_id = caller.require_player()
    if not caller.is_guest:
        raise Refusal(Code.FORBIDDEN, "Only guests renew here. Ask whoever issued your token.")
    return _credentials(app, player_id, (), is_guest=True)


def me(app: App, caller: Caller) -> PlayerView | None:
    if caller.player_id is None and caller.rejection is None:
        return None
    return PlayerView(app, caller.require_player())


async def grant_token(
    app: App, roles: Collection[Role], player_id: str | None, name: str
) -> Credentials:
    """For the operator, who holds the key. Without `player_id`, a new player is called `name`."""
    if player_id is None:
        player_id = await _register(app, name)
    else:
        player = await app.players.find(checked_id("player", player_id))
        if player is None or player.erased_at is not None:
            raise not_found("player")
    return _credentials(app, player_id, roles, is_guest=False)


async def _register(app: App, name: str) -> str:
    player_id = str(uuid4())
    await app.players.register(player_id, checked_name(name, app.settings.limits), app.now())
    return player_id


def _credentials(app: App, player_id: str, roles: Collection[Role], is_guest: bool) -> Credentials:
    lifetime = timedelta(seconds=app.settings.sign_in.token_seconds)
    expires_at = (app.now() + lifetime).replace(microsecond=0)
    token = issue_token(app.keys, player_id, roles, is_guest, expires_at)
    return Credentials(token, expires_at, PlayerView(app, player_id))
