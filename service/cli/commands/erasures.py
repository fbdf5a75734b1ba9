import click

from service.bootstrap import Container
from service.cli.narration import show
from service.cli.options import on_the_store
from service.players.registry import Players


@click.command()
@on_the_store
async def command(service: Container) -> None:
    """Print the id of every erased player, one a line.

    To keep erasures through a restore, use `fairtable decisions`.
    """
    async for erasure in service[Players].erased():
        show([erasure.player_id])
