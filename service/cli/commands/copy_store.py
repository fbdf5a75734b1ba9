import os
import shlex
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import click
from tqdm import tqdm

from domain.values.terminal import printable
from service.cli.options import data_dir_option, settings_for
from service.players.keys import EMBEDDED_KEY_FILE
from service.store.copying import copy_store
from service.store.database import Row
from service.store.drivers.data_dir import retiring, sole_use
from service.store.drivers.opening import open_database
from service.store.drivers.sqlite import FILE_NAME, SQLite
from service.store.schema.migrating import migrate, pending_migrations


@click.command(short_help="Copy an embedded store into an empty Postgres database.")
@data_dir_option
def command(data_dir: Path | None) -> None:
    """Copy an embedded store into the empty Postgres database at FAIRTABLE_DATABASE_URL.

    Stop the embedded server first. Every row is read back and compared before the copy commits,
    so it is whole or absent. The embedded store keeps its data, but no longer serves.
    """
    target = settings_for(None, database_only=True)
    if target.database_url is None:
        raise click.ClickException("Set FAIRTABLE_DATABASE_URL to the Postgres to copy into.")
    folder = data_dir or target.data_dir
    if not os.access(folder / FILE_NAME, os.R_OK):
        raise click.ClickException(f"Can't find a store in {folder}. Give the server's --data-dir.")
    with sole_use(folder):
        _require_current(folder)
        with closing(open_database(target)) as database, retiring(folder):
            migrate(database)
            copied = copy_store(folder, target.database_url, _with_progress)
    click.echo("Copied and verified:")
    for table, rows in copied.items():
        click.echo(f"  {rows:>11,}  {printable(table)}")
    click.echo(_key_advice(folder / EMBEDDED_KEY_FILE))
    click.echo("The embedded store no longer serves. Erasures won't reach it, so delete it soon.")


def _require_current(folder: Path) -> None:
    with closing(SQLite(folder)) as database:
        if pending_migrations(database):
            raise click.ClickException(
                "The embedded store's schema is behind. Without FAIRTABLE_DATABASE_URL set, run "
                f"`fairtable migrate --data-dir {shlex.quote(str(folder))}` first."
            )


def _with_progress(rows: Iterable[Row], caption: str, total: int) -> Iterable[Row]:
    return tqdm(rows, caption, total, leave=False, unit="row", disable=None)


def _key_advice(key: Path) -> str:
    which = f"a copy of {key.resolve()}" if key.exists() else "the key that the server used"
    return (
        f"The signing key is not in the database. Name {which} in FAIRTABLE_SIGNING_KEY_FILE.\n"
        "Tokens, invite codes and receipts keep working."
    )
