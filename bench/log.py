"""Where one Postgres log tops out: entries a second, by the size of a group."""

import time
from contextlib import closing
from random import Random

from msgspec.structs import replace

from bench.stage import stores
from domain.game.catalogue import installed_games
from domain.testing.local_match import LocalMatch, numbered_seed
from service.settings import read_settings
from service.store.drivers.mapper import StructMapper
from service.store.drivers.opening import open_database

SECONDS = 4


def main() -> None:
    game = installed_games().latest("friends-forever")
    links = LocalMatch(game, 4, numbered_seed(0)).fill().play_out(Random(0)).links
    with stores() as deployment:
        deployment.run("migrate").check_returncode()
        with closing(open_database(read_settings(deployment.environment()))) as database:
            for size in (1, 32, 256):
                stored, spent = 0, 0.0
                while spent < SECONDS:
                    streams = [f"match:{size}-{stored}-{number}" for number in range(size)]
                    for link in links:
                        entries = (replace(link, stream=stream) for stream in streams)
                        group = list(map(StructMapper().to_stored_event, entries))
                        started = time.perf_counter()
                        database.recorder.insert_events(group)
                        spent += time.perf_counter() - started
                        stored += size
                print(f"Groups of {size}: {stored / spent:,.0f} entries/s")
        ((size,),) = deployment.sql("SELECT pg_total_relation_size('stored_events')")
        print(f"On disk, with indexes: {size / deployment.stored_rows()[0]:,.0f} bytes an entry")


if __name__ == "__main__":
    main()
