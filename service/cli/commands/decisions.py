from pathlib import Path

import click
import msgspec

from service.bootstrap import Container
from service.cli.decisions_file import read_decisions
from service.cli.options import on_the_store
from service.cli.whole_file import has_content, writing
from service.usecases.proof.saving_decisions import SavingDecisions


@click.command(short_help="Save the decisions that a restore must not undo.")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@on_the_store
async def command(service: Container, file: Path) -> None:
    """Save erasures, bans, blocks, names, sign-outs, links and recovery secrets in FILE.

    A backup lacks those that were made since. Run this often, keep FILE outside the database, and
    after a restore give it to `fairtable restored --decisions`. Play may go on meanwhile.

    FILE is replaced only by a whole one, and never by one from another store, or from a log that
    has lost part of it. With `-`, the decisions go to standard output.
    """
    last = read_decisions(file) if has_content(file) else None
    decisions = await service[SavingDecisions].current(replacing=last)
    with writing(file) as output:
        output.write(msgspec.json.encode(decisions) + b"\n")
