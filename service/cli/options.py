"""What the commands that open a store share."""

import asyncio
import dataclasses
import os
from collections.abc import Awaitable, Callable
from functools import wraps
from pathlib import Path

import click

from service.bootstrap import bootstrap
from service.settings import Settings, read_settings
from service.store.drivers.sqlite import FILE_NAME
from service.telemetry.logs import configure_logging

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where embedded mode keeps its data.  [default: ./fairtable-data]",
)
host_option = click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. '*' is every address, IPv4 and IPv6.",
)


def settings_for(data_dir: Path | None, *, database_only: bool = False) -> Settings:
    settings = read_settings(os.environ, database_only=database_only)
    configure_logging(settings)
    if data_dir is None:
        return settings
    if not settings.embedded:
        raise click.UsageError(
            "--data-dir is for embedded mode, but FAIRTABLE_DATABASE_URL is set."
        )
    return dataclasses.replace(settings, data_dir=data_dir)


def settings_of_existing_store(data_dir: Path | None) -> Settings:
    """The settings, for a command that must refuse to create a new, empty store."""
    settings = settings_for(data_dir)
    if settings.embedded and not (settings.data_dir / FILE_NAME).is_file():
        raise click.ClickException(
            f"There is no store in {settings.data_dir}. Give the server's --data-dir, or set "
            "FAIRTABLE_DATABASE_URL."
        )
    return settings


def on_the_store(work: Callable[..., Awaitable[None]]) -> Callable[..., None]:
    """Makes a command of a coroutine, whose first argument is the service on an existing store."""

    async def opened(data_dir: Path | None, **given: object) -> None:
        async with bootstrap(settings_of_existing_store(data_dir)) as service:
            await work(service, **given)

    return data_dir_option(wraps(work)(lambda **given: asyncio.run(opened(**given))))
