"""A move at entry 1,000 against one at entry 10, and loading a match cold."""

import asyncio
import statistics
from functools import partial

from bench.stage import milliseconds, stores, timed_move
from domain.match.chain import match_stream
from domain.match.commands import ExtendClocks
from projections.copies.streams import StreamCopies
from service.bootstrap import Container
from service.matches.writer import Order, Writer
from tests.harness import Party

PAIRS = 20
MOVES = 10


async def pad(app: Container, tables: list[Party], version: int) -> None:
    """The rules end a match long before entry 1,000, so clock entries fill the log."""

    async def one(table: Party) -> None:
        for _ in range(table.latest["version"], version):
            await app[Writer].submit(Order(table.id, ExtendClocks(1)))

    await asyncio.gather(*map(one, tables))


def main() -> None:
    with stores() as deployment:
        padding, server = deployment.serve(worker=False), deployment.spawn()
        tables = {
            version: [Party(server, seats=4, clockSeconds=86400) for _ in range(PAIRS)]
            for version in (5, 100, 995)
        }
        for version, group in tables.items():
            padding.begin(pad(padding.app, group, version)).result()
            for table in group:
                table.play()  # The server catches up with the padding.

        times: dict[int, list[float]] = {5: [], 995: []}
        for number in range(PAIRS * MOVES):
            for version, taken in times.items():
                taken.append(timed_move(tables[version][number % PAIRS]))
        early, late = map(statistics.median, times.values())
        print(
            f"A move near entry 10: {early:.2f} ms; near 1,000: {late:.2f} ms; x{late / early:.2f}"
        )

        for version in (100, 995):
            for table in tables[version]:
                padding.call(padding.app[StreamCopies].drop(match_stream(table.id)))
            loads = [milliseconds(partial(table.host.match, table.id)) for table in tables[version]]
            length = tables[version][0].latest["version"]
            print(f"A cold load of {length:,} entries: {statistics.median(loads):.1f} ms")


if __name__ == "__main__":
    main()
