import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from pathlib import Path

import click

from service.bootstrap import bootstrap
from service.cli.options import data_dir_option, host_option, settings_for
from service.server.http_server import Server, listen, metrics_listeners, run, url_of
from service.server.memory import settle_memory
from service.server.processes import supervise
from service.server.serving import serving
from service.settings import Settings
from service.store.drivers.data_dir import sole_use
from service.telemetry.logs import configure_logging
from service.telemetry.tracing import exporting_traces

logger = logging.getLogger(__name__)


@click.command()
@host_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="The port to listen on.",
)
@data_dir_option
@click.option(
    "--no-worker", is_flag=True, help="Leave lists, bots and clocks to `fairtable worker`."
)
@click.option(
    "--workers",
    type=click.IntRange(1, 256),
    default=1,
    show_default=True,
    metavar="N",
    help="Server processes that share the port, one for each core. Needs Postgres and Redis.",
)
def command(host: str, port: int, data_dir: Path | None, no_worker: bool, workers: int) -> None:
    """Serve the API and the web page.

    With nothing set it runs embedded, on SQLite. Set FAIRTABLE_DATABASE_URL, FAIRTABLE_REDIS_URL
    and FAIRTABLE_SIGNING_KEY_FILE to run on Postgres and Redis, with any number of replicas.
    """
    settings = settings_for(data_dir)
    if settings.embedded and (no_worker or workers > 1):
        option = "--no-worker" if no_worker else "--workers"
        raise click.UsageError(f"{option} needs Postgres and Redis. Embedded mode is one process.")
    with sole_use(settings.data_dir) if settings.embedded else nullcontext():
        listener, for_metrics = listen(host, port), metrics_listeners(settings, host)
        if workers == 1:
            run(_serve(settings, no_worker, [listener, *for_metrics]))
        else:
            run(_prepare(settings))
            supervise(
                partial(_serving_as_child, settings, no_worker, for_metrics), listener, workers
            )


async def _serve(settings: Settings, no_worker: bool, listeners: list[socket.socket]) -> None:
    async with _started(settings, no_worker, listeners[0]) as server:
        await server.serve(listeners)


async def _prepare(settings: Settings) -> None:
    """Checks the settings and migrates, so that a start that fails says why only once."""
    async with bootstrap(settings, may_upgrade=True):
        pass


@asynccontextmanager
async def _serving_as_child(
    settings: Settings, no_worker: bool, for_metrics: list[socket.socket], listener: socket.socket
) -> AsyncIterator[None]:
    configure_logging(settings)
    async with (
        _started(settings, no_worker, listener) as server,
        server.in_background([listener, *for_metrics]),
    ):
        yield


@asynccontextmanager
async def _started(
    settings: Settings, no_worker: bool, listener: socket.socket
) -> AsyncIterator[Server]:
    with exporting_traces():
        async with serving(settings, worker=not no_worker) as (_, server):
            settle_memory()
            _greet(settings, url_of(listener))
            yield server


def _greet(settings: Settings, url: str) -> None:
    stores = f"embedded, in {settings.data_dir}" if settings.embedded else "on Postgres and Redis"
    if settings.logs_json:
        logger.info("Fairtable is running (%s) at %s", stores, url)
        return
    click.echo(f"Fairtable is running ({stores}).")
    if settings.web:
        click.echo(f"  Play      {url}/")
    click.echo(f"  GraphQL   {url}/graphql")
    click.echo(f"  REST      {url}/v1/docs")
