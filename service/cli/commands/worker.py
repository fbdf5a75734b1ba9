import logging
import socket

import click
from starlette.applications import Starlette

from service.bootstrap import bootstrap
from service.cli.options import host_option, settings_for
from service.server import probes
from service.server.http_server import Server, listen, metrics_listeners, run, url_of
from service.server.memory import settle_memory
from service.settings import Settings
from service.telemetry.tracing import exporting_traces
from service.worker import working

logger = logging.getLogger(__name__)


@click.command(short_help="Run the lists, bots and clocks apart from the API.")
@host_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="The port for /healthz, /readyz and /metrics.  [default: any free one]",
)
def command(host: str, port: int) -> None:
    """Keep the lists, play the bots and fire the clocks, apart from the API.

    Several workers may run at once. It needs Postgres and Redis.
    """
    settings = settings_for(None)
    if settings.embedded:
        raise click.ClickException(
            "A worker needs FAIRTABLE_DATABASE_URL and FAIRTABLE_REDIS_URL. In embedded mode, "
            "`fairtable serve` does this work itself."
        )
    with exporting_traces():
        run(_work(settings, [listen(host, port), *metrics_listeners(settings, host)]))


async def _work(settings: Settings, listeners: list[socket.socket]) -> None:
    async with bootstrap(settings) as app, working(app):
        settle_memory()
        logger.info("The worker is running. Its probes are at %s.", url_of(listeners[0]))
        await Server(app, Starlette(routes=probes.routes(app))).serve(listeners)
