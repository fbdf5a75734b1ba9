from uuid import UUID

import click

from domain.values.errors import Code, Refusal
from projections.redis.keyspace import Keyspace
from service.bootstrap import Container
from service.cli.options import on_the_store
from service.usecases.players.erasing import Erasing


def _player_ids(_context: click.Context, _: click.Parameter, given: tuple[str, ...]) -> list[str]:
    """Trims the ids, which may come through `xargs` from a file that an editor has saved."""
    tidy = (text.strip("\ufeff \t\r\n") for text in given)
    ids: list[UUID] = [click.UUID(text) for text in tidy if text]
    return [str(player_id) for player_id in dict.fromkeys(ids)]


@click.command(short_help="Erase players' names and all that they wrote.")
@click.argument("players", metavar="PLAYER_ID...", nargs=-1, required=True, callback=_player_ids)
@click.option(
    "--ignore-unknown",
    is_flag=True,
    help="Pass over ids that the store lacks, as a restored one lacks later players.",
)
@on_the_store
async def command(service: Container, players: list[str], ignore_unknown: bool) -> None:
    """Erase players' names and all that they wrote, and end their tokens, for good.

    Their matches stay, and still verify. It is safe to repeat, and while the service runs.
    """
    unknown = 0
    for player_id in players:
        try:
            await service[Erasing].erase(player_id)
        except Refusal as refusal:
            if refusal.code is not Code.NOT_FOUND:
                raise
            unknown += 1
            click.echo(f"{player_id} is not in this store.")
        else:
            click.echo(f"{player_id} is erased.")
    if not service[Keyspace].is_up:
        click.echo("Redis is away. A worker clears its copies when it is back.", err=True)
    if unknown and not ignore_unknown:
        raise click.ClickException(f"Players that were not found: {unknown}. Check the ids.")
