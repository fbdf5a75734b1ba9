import logging
import sys
from contextlib import closing, nullcontext
from pathlib import Path

import click

from domain.game.catalogue import installed_games
from domain.values.errors import Refusal
from service.cli.options import data_dir_option, settings_for
from service.matches.editions import Editions
from service.players.auth.earlier_guests import require_choice_on_guests
from service.players.keys import load_signing_key
from service.settings import Settings
from service.store.drivers.data_dir import sole_use
from service.store.drivers.opening import open_database
from service.store.schema.migrating import migrate, pending_migrations, shuts_out_a_release

logger = logging.getLogger(__name__)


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

    It is safe to run twice, and from several replicas at once. Give it the server's settings too:
    they are checked first, since the only way back from a new format is the backup.
    """
    settings = settings_for(data_dir, database_only=True)
    try:
        _check_and_migrate(settings, wait)
    except Refusal as refusal:
        if not settings.logs_json:
            raise
        logger.error("%s", refusal.message)
        sys.exit(1)


def _check_and_migrate(settings: Settings, wait: float) -> None:
    say = logger.info if settings.logs_json else click.echo
    Editions.load(installed_games(), settings.editions_dir)
    if settings.signing_key_file:
        load_signing_key(settings)
    with closing(open_database(settings, wait)) as database:
        pending = pending_migrations(database)
        require_choice_on_guests(database, pending, settings.sign_in)
        # SQLite can't shut an older server out, so that server has to be stopped.
        needs_the_folder = settings.embedded and shuts_out_a_release(pending)
        with sole_use(settings.data_dir) if needs_the_folder else nullcontext():
            for migration in migrate(database):
                say(f"Applied migration {migration.number}: {migration.name}.")
    say("The schema is up to date.")
