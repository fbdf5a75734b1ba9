import asyncio
from pathlib import Path

import click
import msgspec

from service.bootstrap import bootstrap
from service.cli.decisions_file import read_decisions
from service.cli.options import data_dir_option, settings_of_existing_store
from service.cli.whole_file import writing
from service.settings import Settings
from service.usecases.proof.saving_decisions import Decisions, SavingDecisions


@click.command(short_help="Save the decisions that a restore must not undo.")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@data_dir_option
def command(file: Path, data_dir: Path | None) -> None:
    """Save erasures, bans, blocks, names, sign-outs, links and recovery secrets in FILE.

    A backup lacks those that were made since. Run this often, keep FILE outside the database, and
    after a restore give it to `fairtable restored --decisions`. Play may go on meanwhile.

    FILE is replaced only by a whole one, and never by one from another store, or from a log that
    has lost part of it. With `-`, the decisions go to standard output.
    """
    settings = settings_of_existing_store(data_dir)
    has_last = str(file) != "-" and file.is_file() and file.stat().st_size
    decisions = asyncio.run(_current(settings, read_decisions(file) if has_last else None))
    with writing(file) as output:
        output.write(msgspec.json.encode(decisions) + b"\n")


async def _current(settings: Settings, last: Decisions | None) -> Decisions:
    async with bootstrap(settings) as service:
        return await service[SavingDecisions].current(replacing=last)
