import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path

import click

from service.cli.demo import Endpoint, play_demo
from service.outgoing import FAILURES, open_session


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
    except FAILURES as error:
        raise click.ClickException(f"Can't play at {url}: {str(error) or 'no answer'}") from None
    if not is_clean:
        raise SystemExit(1)


async def _demo(game: str, seats: int | None, url: str | None, signed: bool) -> bool:
    async with (
        nullcontext(url) if url else _throwaway_server() as address,
        await open_session(address, seconds=30, is_direct=not url) as session,
    ):
        endpoint = Endpoint(session, f"{address}/graphql")
        return await play_demo(endpoint, game, seats, click.echo, signed=signed)


@asynccontextmanager
async def _throwaway_server() -> AsyncIterator[str]:
    """Gives the URL of an embedded server, which is gone afterwards with its data."""
    # Imported here, so that playing against a running server starts quickly.
    from service.server.http_server import listen, url_of
    from service.server.serving import serving
    from service.settings import Settings

    with tempfile.TemporaryDirectory() as folder:
        listener = listen("127.0.0.1", 0)
        async with (
            serving(Settings(data_dir=Path(folder)), worker=False) as (_, server),
            server.in_background([listener]),
        ):
            yield url_of(listener)
