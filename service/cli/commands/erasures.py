import asyncio
from pathlib import Path

import click

from service.bootstrap import bootstrap
from service.cli.options import data_dir_option, settings_of_existing_store
from service.cli.record_file import show
from service.players.registry import Players
from service.settings import Settings


@click.command()
@data_dir_option
def command(data_dir: Path | None) -> None:
    """Print the id of every erased player, one a line.

    To keep erasures through a restore, use `fairtable decisions`.
    """
    asyncio.run(_list(settings_of_existing_store(data_dir)))


async def _list(settings: Settings) -> None:
    async with bootstrap(settings) as service:
        async for erasure in service[Players].erased():
            show([erasure.player_id])
