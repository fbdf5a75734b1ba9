"""Signing in, and being erased."""

from typing import Annotated

from domain.values import doc
from service.api.arguments import PlayerId
from service.api.declaring import mutation, query
from service.api.routes import Delete, Get, Post
from service.api.types.players import Credentials, Erasure, Player
from service.limits import costs
from service.players.auth.caller import Caller, Role
from service.usecases.players.erasing import Erasing
from service.usecases.players.signing_in import SigningIn


@mutation(Credentials, Post("/guests", status=201), needs_token=False, cost=costs.NEW_GUEST)
async def create_guest(
    signing_in: SigningIn, name: Annotated[str, doc("What other players will see.")]
) -> object:
    """Makes a new player and signs her in."""
    return await signing_in.create_guest(name)


@query(Player | None, Get("/me", "getMe", needs_token=True), needs_token=False)
def me(signing_in: SigningIn, caller: Caller) -> object:
    """The caller.

    GraphQL gives null if she sent no token.
    """
    return signing_in.me(caller)


@mutation(Credentials, Post("/me/token"))
def renew_token(signing_in: SigningIn, caller: Caller) -> object:
    """A fresh token for the calling guest."""
    return signing_in.renew_token(caller)


@query(list[Role], Get("/me/roles", "listMyRoles", needs_token=True), needs_token=False)
def my_roles(signing_in: SigningIn, caller: Caller) -> object:
    """The roles that the caller's token carries.

    GraphQL gives an empty list if she sent no token.
    """
    return signing_in.my_roles(caller)


@mutation(Erasure, Delete("/me"))
async def delete_me(erasing: Erasing, caller: Caller) -> object:
    """Erases the caller, for good.

    Her name and all that she wrote go, and her tokens end. Her matches stay, and still verify.
    """
    return await erasing.erase(caller.require_player())


@mutation(Erasure, Delete("/players/{playerId=id}"), roles=(Role.ADMIN,))
async def erase_player(erasing: Erasing, id: PlayerId) -> object:
    """For admins: erases any player, as `deleteMe` does.

    It is safe to repeat.
    """
    return await erasing.erase(id)
