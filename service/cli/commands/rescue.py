import asyncio
from pathlib import Path

import click

from service.bootstrap import bootstrap
from service.cli.options import data_dir_option, settings_of_existing_store
from service.settings import Settings
from service.usecases.players.rescuing import RescueCode, Rescuing


@click.command()
@click.argument("player", metavar="PLAYER_ID")
@data_dir_option
def command(player: str, data_dir: Path | None) -> None:
    """Print a one-time code for a guest who is locked out.

    The guest types it in place of her own code, within three days. That gives her a new code, ends
    her other sessions and removes her link to an OIDC user. It is logged, and she is told.
    """
    code, expires_at = asyncio.run(_offer(settings_of_existing_store(data_dir), player))
    click.echo(code)
    click.echo(f"It works once, until {expires_at:%Y-%m-%d %H:%M} UTC.", err=True)


async def _offer(settings: Settings, player: str) -> RescueCode:
    async with bootstrap(settings) as service:
        return await service[Rescuing].offer(player)
