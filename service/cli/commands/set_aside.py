from functools import partial

import click

from domain.values.errors import Code, Refusal
from service.bootstrap import Container
from service.cli.options import on_the_store
from service.store.database import DatabaseThreads
from service.store.rows.set_aside_rows import SetAsideRows


@click.command(short_help="List the matches whose rules hung, or resume them.")
@click.argument("match_ids", nargs=-1)
@click.option("--resume", is_flag=True, help="Let them go on, once their game is mended.")
@on_the_store
async def command(service: Container, match_ids: tuple[str, ...], resume: bool) -> None:
    """List the matches that are set aside because a plug-in's rules hung, or only MATCH_IDS."""
    stored, threads = service[SetAsideRows], service[DatabaseThreads]
    rows = await threads.run(stored.read)
    rows = [row for row in rows if row.match_id in match_ids or not match_ids]
    if unknown := {*match_ids} - {row.match_id for row in rows}:
        raise Refusal(Code.NOT_FOUND, f"The match {min(unknown)!r} is not set aside.")
    for row in rows:
        if resume:
            await threads.run(partial(stored.delete, row.match_id))
        click.echo(f"{row.match_id}  {row.game}  {row.method}{'  resumed' if resume else ''}")
    if not rows:
        click.echo("No match is set aside.")
