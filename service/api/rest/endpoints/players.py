"""Signing in, and being erased."""

from typing import Annotated

from domain.values import Value, doc
from service.api.rest.declaring import PlayerId, delete, get, post
from service.app import App
from service.limits import costs
from service.players.auth.caller import Caller
from service.usecases import erasing, reading_disputes, signing_in


class CreateGuestBody(Value, frozen=True):
    """A new player."""

    name: Annotated[str, doc("What other players will see.")]


@post("/guests", "Mutation.createGuest", status=201, needs_token=False, cost=costs.NEW_GUEST)
async def create_guest(app: App, caller: Caller, body: CreateGuestBody) -> object:
    """Make a new player and sign her in"""
    return await signing_in.create_guest(app, body.name)


@get("/me", "Query.me")
async def get_me(app: App, caller: Caller) -> object:
    """Get the caller"""
    caller.require_player()
    return signing_in.me(app, caller)


@post("/me/token", "Mutation.renewToken")
async def renew_token(app: App, caller: Caller) -> object:
    """Get a fresh token for the calling guest"""
    return signing_in.renew_token(app, caller)


@get("/me/roles", "Query.myRoles")
async def list_my_roles(app: App, caller: Caller) -> object:
    """List the roles that the caller's token carries"""
    caller.require_player()
    return reading_disputes.my_roles(caller)


@delete("/me", "Mutation.deleteMe")
async def delete_me(app: App, caller: Caller) -> object:
    """Erase the caller, for good

    Her name and all that she wrote go, and her tokens end. Her matches stay, and still verify.
    """
    return await erasing.delete_me(app, caller)


@delete("/players/{playerId}", "Mutation.erasePlayer")
async def erase_player(app: App, caller: Caller, player_id: PlayerId) -> object:
    """As an admin, erase any player, for good

    It is safe to repeat.
    """
    return await erasing.erase_player(app, caller, player_id)
