import asyncio
from pathlib import Path

import click

from domain.values.errors import Code, Refusal
from service.bootstrap import bootstrap
from service.cli.options import data_dir_option, settings_of_existing_store
from service.settings import Settings
from service.store.database import DatabaseThreads
from service.store.rows.set_aside_rows import SetAsideRow, SetAsideRows


@click.command(short_help="List the matches whose rules hung, or resume them.")
@click.argument("match_ids", nargs=-1)
@click.option("--resume", is_flag=True, help="Let them go on, once their game is mended.")
@data_dir_option
def command(match_ids: tuple[str, ...], resume: bool, data_dir: Path | None) -> None:
    """List the matches that are set aside because a plug-in's rules hung, or only MATCH_IDS."""
    rows = asyncio.run(_chosen(settings_of_existing_store(data_dir), set(match_ids), resume))
    for row in rows:
        click.echo(f"{row.match_id}  {row.game}  {row.method}{'  resumed' if resume else ''}")
    if not rows:
        click.echo("No match is set aside.")


async def _chosen(settings: Settings, match_ids: set[str], resume: bool) -> list[SetAsideRow]:
    async with bootstrap(settings) as service:
        stored = service[SetAsideRows]

        def work() -> list[SetAsideRow]:
            rows = [row for row in stored.read() if not match_ids or row.match_id in match_ids]
            if unknown := match_ids - {row.match_id for row in rows}:
                raise Refusal(Code.NOT_FOUND, f"The match {min(unknown)!r} is not set aside.")
            for row in rows if resume else ():
                stored.delete(row.match_id)
            return rows

        return await service[DatabaseThreads].run(work)
