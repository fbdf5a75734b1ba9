"""What the client libraries spend on opening a match, and on starting one beside 1,000 stored."""

import argparse
import asyncio
import json
import sys
import time
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from urllib.parse import quote

from fairtable_client import Client, FileStore

from bench.clocks import cpu_seconds
from bench.stage import costed, load, stores
from tests.harness import Party

TERMS = {"game": "glamour", "seats": 2}
RECEIPTS = 20


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--stored", type=int, default=1000, help="matches in the full FileStore")
    options = parser.parse_args(arguments)
    with stores() as deployment:
        server = deployment.spawn()
        table = Party(server, "glamour", seats=4).play(60)
        given = {"url": server.url, "token": table.host.token, "repeats": options.repeats}
        print(f"Opening a match of {table.latest['version']} entries, in ms of CPU")
        client, served = asyncio.run(_open(server.process.pid, table.id, **given))
        print(f"  Python: {client:.1f} in the client, and {served:.1f} in the server")
        figures, (seconds,) = costed("library", [server], matchId=table.id, **given)
        served = seconds * 1000 / options.repeats
        print(f"  JavaScript: {figures['cpu']:.1f} in the client, and {served:.1f} in the server")

        print(
            f"Starting a match on a new FileStore, and on one of {options.stored:,}, in ms of CPU"
        )
        for language in ("Python", "JavaScript"):
            spent = []
            for matches in (0, options.stored):
                player, folder = server.guest(), deployment.folder / f"{language}-{matches}"
                _fill(folder, player.id, matches)
                given |= {"token": player.token}
                if language == "Python":
                    spent.append(asyncio.run(_start(folder, **given)))
                else:
                    spent.append(load("library", folder=str(folder), terms=TERMS, **given)["cpu"])
            print(f"  {language}: {spent[0]:.1f} and {spent[1]:.1f}, x{spent[1] / spent[0]:.2f}")


async def _open(pid: int, match_id: str, url: str, token: str, repeats: int) -> tuple[float, float]:
    """Each time is a device's first sight of the match. It gives the client's and server's CPU."""

    async def once() -> None:
        async with Client(url, token=token) as client:
            await client.open_match(match_id)

    await once()
    before = cpu_seconds([pid])
    return await _cpu_of(once, repeats), (cpu_seconds([pid]) - before) * 1000 / repeats


async def _start(folder: Path, url: str, token: str, repeats: int) -> float:
    async def once() -> None:
        async with Client(url, token=token, store=FileStore(folder)) as client:
            match = await client.create_match(**TERMS)
            await match.add_bot()
            await match.until(lambda view: view["status"] == "PLAYING")

    await once()
    return await _cpu_of(once, repeats)


async def _cpu_of(work: Callable[[], Awaitable[None]], repeats: int) -> float:
    started = time.process_time()
    for _ in range(repeats):
        await work()
    return (time.process_time() - started) * 1000 / repeats


def _fill(folder: Path, player: str, matches: int) -> None:
    """Writes receipts at the top, as 1.1 did, and has them sorted. `set` waits for the disk."""
    folder.mkdir()
    for match in range(matches):
        for version in range(RECEIPTS):
            key = f"players/{player}/matches/{match}/receipts/{version}-hash"
            (folder / quote(key, safe="")).write_text(json.dumps({"version": version}))
    FileStore(folder)


if __name__ == "__main__":
    main(sys.argv[1:])
