"""Keeping an account, naming it, and signing out."""

from typing import Annotated

from domain.values import doc
from service.api.arguments import PlayerId
from service.api.declaring import mutation, query
from service.api.mirrors import mirror
from service.api.routes import Get, Post
from service.limits import costs
from service.players.auth.caller import Caller, Role
from service.settings.sign_in import SignIn
from service.usecases.players.accounts import Accounts, SecretStatus
from service.usecases.players.naming import Naming
from service.usecases.players.rescuing import Rescuing
from service.usecases.players.signing_in import SigningIn
from service.views.players import Credentials, PlayerView

mirror(SecretStatus)

NewSecret = Annotated[str, doc("From 22 to 256 characters, which the client draws at random.")]
PresentSecret = Annotated[str | None, doc("The guest's present recovery secret, if she has one.")]


@query(bool, Get("/guests/allowed", "getGuestsAllowed"), needs_token=False)
def guests_allowed(sign_in: SignIn) -> object:
    """Whether `createGuest` and `recover` work here.

    It needs no token.
    """
    return sign_in.takes_guests


@mutation(Credentials, Post("/player-tokens"), roles=(Role.SERVICE,))
async def sign_in_player(
    signing_in: SigningIn,
    external_id: Annotated[str, doc("The studio's own id for her, of up to 256 characters.")],
    name: Annotated[str | None, doc("What other players see, unless she chose a name.")] = None,
) -> object:
    """For a service: a token for its own user.

    She becomes a player the first time. The token can't be renewed, so ask for another.
    """
    return await signing_in.sign_in_player(external_id, name)


@mutation(PlayerView, Post("/me/recovery-secret"), cost=costs.SECRET_TRY)
async def set_recovery_secret(
    accounts: Accounts, caller: Caller, secret: NewSecret, current: PresentSecret = None
) -> object:
    """For a guest: sets the secret that signs her in on any device.

    Only a digest is kept. Replacing a secret needs the present one, and ends her other sessions.
    It is safe to repeat.
    """
    return await accounts.set_recovery_secret(caller, secret, current)


@mutation(SecretStatus, Post("/me/recovery-secret/check"), cost=costs.SECRET_TRY)
async def check_recovery_secret(
    accounts: Accounts, caller: Caller, secret: Annotated[str, doc("The secret on this device.")]
) -> object:
    """For a guest: whether a secret is the one that signs her in.

    It changes nothing. It is a mutation so that the secret is never in a URL.
    """
    return await accounts.secret_status(caller, secret)


@mutation(Credentials, Post("/guests/recover"), needs_token=False, cost=costs.SECRET_TRY)
async def recover(
    signing_in: SigningIn, secret: Annotated[str, doc("Her recovery secret.")]
) -> object:
    """Signs a guest in by her recovery secret.

    It needs no token, and the secret goes on working.
    """
    return await signing_in.recover(secret)


@mutation(Credentials, Post("/guests/rescue"), needs_token=False, cost=costs.SECRET_TRY)
async def rescue(
    rescuing: Rescuing,
    code: Annotated[str, doc("The one-time code that the operator gave her.")],
    secret: NewSecret,
) -> object:
    """Signs a guest in by a rescue code, and gives her a new recovery secret.

    It needs no token. It ends her other sessions and removes her link. With the same secret, it is
    safe to repeat.
    """
    return await rescuing.rescue(code, secret)


@mutation(PlayerView, Post("/me/link"), cost=costs.SECRET_TRY)
async def link_account(
    accounts: Accounts,
    caller: Caller,
    oidc_token: Annotated[str, doc("The user's token, which has not been used here yet.")],
    secret: PresentSecret = None,
) -> object:
    """For a guest: from now on, that OIDC user is she, with her name, matches and ratings.

    If the user is a player already, it is refused and nothing changes.
    """
    return await accounts.link_account(caller, oidc_token, secret)


@mutation(bool, Post("/me/sign-out"))
async def sign_out(
    accounts: Accounts,
    caller: Caller,
    everywhere: Annotated[bool, doc("Ends every token that she has had so far.")] = False,
) -> object:
    """Ends the caller's token, with its renewals and their subscriptions.

    A guest without a recovery secret or a link can't sign in again by herself.
    """
    return await accounts.sign_out(caller, everywhere)


@mutation(PlayerView, Post("/me/name"))
async def rename_me(
    naming: Naming, caller: Caller, name: Annotated[str, doc("What other players will see.")]
) -> object:
    """Renames the caller, in her old matches too."""
    return await naming.rename_me(caller, name)


@mutation(PlayerView, Post("/players/{playerId=id}/name"), roles=(Role.ADMIN,))
async def reset_name(
    naming: Naming,
    caller: Caller,
    id: PlayerId,
    name: Annotated[str | None, doc("The name to give her. Default: Player.")] = None,
) -> object:
    """For admins: replaces a player's name.

    Her provider's name for her no longer replaces it.
    """
    return await naming.reset_name(caller, id, name)
