"""Signing in, and being erased."""

from typing import Annotated

from domain.values import doc
from service.api.arguments import PlayerId
from service.api.declaring import mutation, query
from service.api.operations.accounts import PresentSecret
from service.api.routes import Delete, Get, Post
from service.limits import costs
from service.players.auth.caller import Caller, Role
from service.usecases.players.accounts import Accounts
from service.usecases.players.erasing import Erasing, Erasure
from service.usecases.players.signing_in import SigningIn
from service.views.players import Credentials, PlayerView

_ONE_TRY = costs.Cost(secret_tries=1)


@mutation(
    Credentials,
    Post("/guests", status=201),
    needs_token=False,
    cost=costs.NEW_GUEST,
    surcharges={"recovery_secret": _ONE_TRY},
)
async def create_guest(
    signing_in: SigningIn,
    name: Annotated[str, doc("What other players will see.")],
    recovery_secret: Annotated[
        str | None, doc("As for `setRecoverySecret`. Without one, her token is all that she has.")
    ] = None,
) -> object:
    """Makes a new player and signs her in.

    With the same `recoverySecret` again, it signs the same player in.
    """
    return await signing_in.create_guest(name, recovery_secret)


@query(PlayerView | None, Get("/me", "getMe", needs_token=True), needs_token=False)
def me(signing_in: SigningIn, caller: Caller) -> object:
    """The caller.

    GraphQL gives null if she sent no token.
    """
    return signing_in.me(caller)


@mutation(Credentials, Post("/me/token"))
async def renew_token(signing_in: SigningIn, caller: Caller) -> object:
    """A fresh token for the calling guest."""
    return await signing_in.renew_token(caller)


@query(list[Role], Get("/me/roles", "listMyRoles", needs_token=True), needs_token=False)
def my_roles(signing_in: SigningIn, caller: Caller) -> object:
    """The roles that the caller's token carries.

    GraphQL gives an empty list if she sent no token.
    """
    return signing_in.my_roles(caller)


@mutation(
    Erasure,
    Delete("/me", without=("secret",)),
    Post(
        "/me/erasure",
        "deleteMeWithSecret",
        summary="Erases the caller, for good, with her recovery secret in the body.",
    ),
    surcharges={"secret": _ONE_TRY},
)
async def delete_me(accounts: Accounts, caller: Caller, secret: PresentSecret = None) -> object:
    """Erases the caller, for good.

    Her name and all that she wrote go, and her tokens end. Her matches stay, and still verify.
    """
    return await accounts.delete_me(caller, secret)


@mutation(Erasure, Delete("/players/{playerId=id}"), roles=(Role.ADMIN,))
async def erase_player(erasing: Erasing, id: PlayerId) -> object:
    """For admins: erases any player, as `deleteMe` does.

    It is safe to repeat.
    """
    return await erasing.erase(id)
