import click

from service.bootstrap import Container
from service.cli.options import on_the_store
from service.players.auth.caller import Role
from service.players.names import NAMELESS
from service.usecases.players.signing_in import SigningIn


@click.command(short_help="Print a token for an official, or to act as a player.")
@click.option(
    "--role",
    "roles",
    type=click.Choice([role.value for role in Role]),
    multiple=True,
    help="A referee rules on disputes; an admin erases and bans players; a service is your own "
    "server. Repeat it for several.",
)
@click.option(
    "--group",
    "groups",
    metavar="GROUP",
    multiple=True,
    help="Limits a referee to the matches of this group. Repeat it for several.",
)
@click.option(
    "--player", metavar="ID", help="An existing player, who is told. Without it, a new one is made."
)
@on_the_store
async def command(
    service: Container, roles: tuple[str, ...], groups: tuple[str, ...], player: str | None
) -> None:
    """Print a token that carries a role, or a plain one to act as a player.

    Run it in the server's folder, or with its settings. With a role, the token lasts for
    FAIRTABLE_TOKEN_SECONDS (30 days by default), and without one for an hour. Neither can be
    renewed. Its holder pastes it under "Sign in" on the web page. For a guest who is locked out,
    use `fairtable rescue`.
    """
    if not roles and player is None:
        raise click.UsageError("Give --role for an official, or --player for a plain token.")
    name = roles[0].title() if roles else NAMELESS
    credentials = await service[SigningIn].grant_token([*map(Role, roles)], player, name, groups)
    click.echo(credentials.token)
    expiry = f"{credentials.expires_at:%Y-%m-%d %H:%M} UTC"
    click.echo(f"For player {credentials.player.id}, until {expiry}.", err=True)
