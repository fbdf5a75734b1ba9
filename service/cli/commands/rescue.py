import click

from service.bootstrap import Container
from service.cli.options import on_the_store
from service.usecases.players.rescuing import Rescuing


@click.command()
@click.argument("player", metavar="PLAYER_ID")
@on_the_store
async def command(service: Container, player: str) -> None:
    """Print a one-time code for a guest who is locked out.

    The guest types it in place of her own code, within three days. That gives her a new code, ends
    her other sessions and removes her link to an OIDC user. It is logged, and she is told.
    """
    code, expires_at = await service[Rescuing].offer(player)
    click.echo(code)
    click.echo(f"It works once, until {expires_at:%Y-%m-%d %H:%M} UTC.", err=True)
