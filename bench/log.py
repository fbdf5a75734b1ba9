"""Where one Postgres log tops out: entries a second by the size of a group, and its readers."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import closing
from random import Random

from msgspec.structs import replace

from bench import stored_matches as stored
from bench.stage import milliseconds, stores
from domain.game.catalogue import installed_games
from domain.match.commands import CreateMatch
from domain.testing.local_match import LocalMatch, numbered_seed
from domain.values.events import Event
from service.settings import read_settings
from service.store.drivers.mapper import StructMapper
from service.store.drivers.opening import open_database
from service.worker.follower import Follower
from service.worker.indexer import Indexer

SECONDS = 4
MATCHES = 500


def main() -> None:
    _appends()
    _readers()


def _readers() -> None:
    """The follower and the indexer each catch up with full-length matches from other processes."""
    with stores() as deployment:
        server = deployment.serve(worker=False)
        follower, indexer = server.app[Follower], server.app[Indexer]

        async def follow() -> None:
            while await follower.step():
                pass

        stored.store_editions([deployment])
        server.call(indexer.catch_up())
        server.call(follow())
        before, _ = deployment.stored_rows()
        stored.store_matches([deployment], range(MATCHES), _full_length)
        events = deployment.stored_rows()[0] - before
        for name, work in (("The follower", follow), ("The indexer", indexer.catch_up)):
            seconds = milliseconds(lambda work=work: server.call(work())) / 1000
            print(f"{name}: {events / seconds:,.0f} events/s")


def _full_length(number: int) -> Iterator[Event]:
    players = stored.random_players(number, 4)
    return stored.played(number, CreateMatch("friends-forever", 4), players)


def _appends() -> None:
    game = installed_games().latest("friends-forever")
    links = LocalMatch(game, 4, numbered_seed(0)).fill().play_out(Random(0)).links
    with stores() as deployment:
        deployment.run("migrate").check_returncode()
        database = open_database(read_settings(deployment.environment()))
        with closing(database), asyncio.Runner() as runner:
            for size in (1, 32, 256):
                count, spent = 0, 0.0
                while spent < SECONDS:
                    streams = [f"match:{size}-{count}-{number}" for number in range(size)]
                    for link in links:
                        entries = (replace(link, stream=stream) for stream in streams)
                        group = list(map(StructMapper().to_stored_event, entries))
                        started = time.perf_counter()
                        runner.run(database.append(group))
                        spent += time.perf_counter() - started
                        count += size
                print(f"Groups of {size}: {count / spent:,.0f} entries/s")
            runner.run(database.stop_appending())
        ((size,),) = deployment.sql("SELECT pg_total_relation_size('stored_events')")
        print(f"On disk, with indexes: {size / deployment.stored_rows()[0]:,.0f} bytes an entry")


if __name__ == "__main__":
    main()
