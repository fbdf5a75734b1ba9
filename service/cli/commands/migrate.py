from contextlib import closing
from pathlib import Path

import click

from service.cli.options import data_dir_option, settings_for
from service.store.drivers.opening import open_database
from service.store.schema.migrating import finish_upgrade, is_upgrade_finished, migrate

_HOW_TO_FINISH = (
    "Release 1.0 can still run on this database, and what is new in 1.1 is off. Once no process "
    "of 1.0 is left, run `fairtable migrate --finish`."
)


@click.command()
@data_dir_option
@click.option(
    "--wait",
    type=click.FloatRange(0),
    default=0,
    metavar="SECONDS",
    help="How long to wait for Postgres to come up.",
)
@click.option(
    "--finish",
    is_flag=True,
    help="Also turn on what release 1.0 can't read. Stop every process of 1.0 first: it can never "
    "run on this database again.",
)
def command(data_dir: Path | None, wait: float, finish: bool) -> None:
    """Bring the database's schema up to this release.

    It is safe to run twice, and from several replicas at once.
    """
    settings = settings_for(data_dir, database_only=True)
    with closing(open_database(settings, wait)) as database:
        for migration in migrate(database):
            click.echo(f"Applied migration {migration.number}: {migration.name}.")
        click.echo("The schema is up to date.")
        if finish:
            was_open = finish_upgrade(database)
            click.echo(f"The upgrade {'is now' if was_open else 'was already'} finished.")
        elif not is_upgrade_finished(database):
            click.echo(_HOW_TO_FINISH)
