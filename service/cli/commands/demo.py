import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import click
import httpx

from service.cli.demo import play_demo


@click.command(short_help="Play a whole match, narrate it and print its audit.")
@click.option("--game", default="friends-forever", show_default=True, help="The game's id.")
@click.option("--seats", type=int, help="The number of players.  [default: 3, if the game allows]")
@click.option(
    "--url", help="A running server, such as http://127.0.0.1:8000.  [default: a throwaway one]"
)
@click.option("--signed", is_flag=True, help="Have every guest sign her moves and give shares.")
def command(game: str, seats: int | None, url: str | None, signed: bool) -> None:
    """Play a whole match through the GraphQL API, narrate it and print its audit.

    Guests make random moves. The exit code is 1 if anything fails, the audit included.
    """
    if url:  # The example clients take the address with its /graphql.
        url = url.rstrip("/").removesuffix("/graphql")
    try:
        is_clean = asyncio.run(_demo(game, seats, url, signed))
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise click.ClickException(f"Can't play at {url}: {error}") from None
    if not is_clean:
        raise SystemExit(1)


async def _demo(game: str, seats: int | None, url: str | None, signed: bool) -> bool:
    async with httpx.AsyncClient(base_url=url, timeout=30) if url else _throwaway_server() as http:
        return await play_demo(http, game, seats, click.echo, signed=signed)


@asynccontextmanager
async def _throwaway_server() -> AsyncIterator[httpx.AsyncClient]:
    # Imported here, so that playing against a running server starts quickly.
    from service.bootstrap import bootstrap
    from service.server.application import Api
    from service.settings import Settings

    with tempfile.TemporaryDirectory() as folder:
        async with bootstrap(Settings(data_dir=Path(folder))) as service:
            transport = httpx.ASGITransport(service[Api])
            async with httpx.AsyncClient(transport=transport, base_url="http://demo") as http:
                yield http
