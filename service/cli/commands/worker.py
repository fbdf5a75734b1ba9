import logging
import socket

import click

from service.cli.options import host_option, settings_for
from service.server.http_server import listen, metrics_listeners, run, url_of
from service.server.memory import settle_memory
from service.server.serving import serving
from service.settings import Settings
from service.telemetry.tracing import exporting_traces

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
    async with serving(settings, api=False) as (_, server):
        settle_memory()
        logger.info("The worker is running. Its probes are at %s.", url_of(listeners[0]))
        await server.serve(listeners)
