from contextlib import closing
from pathlib import Path

import click

from service.cli.options import data_dir_option, settings_for
from service.store.migrations import migrate
from service.store.opening import open_database


@click.command()
@data_dir_option
@click.option(
    "--wait",
    type=click.FloatRange(0),
    default=0,
    metavar="SECONDS",
    help="How long to wait for Postgres to come up.",
)
def command(data_dir: Path | None, wait: float) -> None:
    """Bring the database's schema up to this release.

    It is safe to run twice, and from several replicas at once.
    """
    settings = settings_for(data_dir, database_only=True)
    with closing(open_database(settings, wait)) as database:
        for migration in migrate(database):
            click.echo(f"Applied migration {migration.number}: {migration.name}.")
    click.echo("The schema is up to date.")
