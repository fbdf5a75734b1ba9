"""How soon and how well a crowd of seekers is paired: `python -m bench.seeks`.

One API process and the workers run on a fresh Postgres (with fsync) and Redis. Each seeker has a
seeded rating, seeks a fast two-seat match over REST, and follows her seek as an event stream.
"""

import argparse
import asyncio
import json
import math
import statistics
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random
from urllib.parse import urlsplit

from bench.clocks import cpu_seconds
from bench.stage import stores
from domain.match.pairing import FIRST_RANGE
from domain.match.rating import Rating
from projections.index import ratings
from service.settings import read_settings
from service.settings.seating import Seating
from service.store.drivers.opening import open_database
from tests.harness import Client, Deployment

GAME = "glamour"
TERMS = json.dumps({"game": GAME, "seats": 2, "clockSeconds": 600})
GIVE_UP_SECONDS = 180


@dataclass
class Seeker:
    client: Client
    skill: float
    due: float
    """Seconds from the start of the run, as are the other times."""
    arrived: float = math.inf
    seated: float = math.inf
    match_id: str | None = None


async def request(seeker: Seeker, line: str, body: str, marker: bytes) -> dict[str, str]:
    """The first JSON object in the reply that holds `marker`. A client library would cost more
    time than the server under test.
    """
    address = urlsplit(seeker.client.server.url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    writer.write(
        f"{line} HTTP/1.1\r\nHost: {address.netloc}\r\nConnection: close\r\n"
        f"Authorization: Bearer {seeker.client.token}\r\nContent-Type: application/json\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
    )
    try:
        text = b""
        async for text in reader:
            if marker in text:
                return json.loads(text[text.index(b"{") :])
        raise SystemExit(f"{line} ended with: {text.decode()}")
    finally:
        writer.close()


async def wait_for_a_seat(seeker: Seeker, start: float) -> None:
    await asyncio.sleep(start + seeker.due - time.monotonic())
    seeker.arrived = time.monotonic() - start
    seek = await request(seeker, "POST /v1/me/seeks", TERMS, b'"needsPresence"')
    met = await request(seeker, f"GET /v1/me/seeks/{seek['id']}/events", "", b'"MET"')
    seeker.seated, seeker.match_id = time.monotonic() - start, met["matchId"]


async def let_in(seekers: Sequence[Seeker]) -> None:
    start = time.monotonic()
    waiting = [asyncio.create_task(wait_for_a_seat(seeker, start)) for seeker in seekers]
    await asyncio.wait(waiting, timeout=GIVE_UP_SECONDS)


def seed_ratings(cluster: Deployment, seekers: Sequence[Seeker]) -> None:
    database = open_database(read_settings(cluster.environment()))
    rated = {seeker.client.id: Rating(seeker.skill, 2, matches=30) for seeker in seekers}
    with database.transaction() as execute:
        ratings.save(execute, ratings.Board(GAME), rated)
    database.close()


def fit_at(one: Seeker, other: Seeker) -> float:
    """When both had arrived, and the range of the first to come had grown to hold the other."""
    first, second = sorted((one.arrived, other.arrived))
    beyond = abs(one.skill - other.skill) - FIRST_RANGE
    return max(second, first + beyond / Seating().seek_widening)


def report(seekers: Sequence[Seeker]) -> None:
    by_match: dict[str, list[Seeker]] = {}
    for seeker in seekers:
        if seeker.match_id is not None:
            by_match.setdefault(seeker.match_id, []).append(seeker)
    pairs = [pair for pair in by_match.values() if len(pair) == 2]
    delays = sorted(one.seated - fit_at(*pair) for pair in pairs for one in pair)
    waits = sorted(one.seated - one.arrived for pair in pairs for one in pair)
    gap = statistics.mean(abs(one.skill - other.skill) for one, other in pairs)
    at_random = statistics.mean(abs(a.skill - b.skill) for a, b in combinations(seekers, 2))
    print(f"seated             {len(delays):,} of {len(seekers):,}")
    for label, seconds in (("from a rival's fit", delays), ("from her arrival", waits)):
        within = sum(value <= 2 for value in seconds) / len(seekers)
        median, p99 = (seconds[math.ceil(len(seconds) * share) - 1] for share in (0.5, 0.99))
        figures = f"median {median:.2f} s, p99 {p99:.2f} s, most {seconds[-1]:.2f} s"
        print(f"{label:<18} {within:.1%} within 2 s; {figures}")
    print(f"mean gap in mu     {gap:.2f}, which is {gap / at_random:.0%} of random pairing's")


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seekers", type=int, default=1000, help="an even number")
    parser.add_argument("--window", type=float, default=10, help="seconds in which all arrive")
    parser.add_argument("--workers", type=int, default=1)
    options, rng = parser.parse_args(arguments), Random(0)
    with stores() as cluster:
        api = cluster.spawn("serve", "--no-worker")
        workers = [cluster.spawn("worker") for _ in range(options.workers)]
        seekers = [
            Seeker(api.guest(), round(rng.gauss(25, 6), 3), rng.uniform(0, options.window))
            for _ in range(options.seekers)
        ]
        seed_ratings(cluster, seekers)
        pids = [server.process.pid for server in (api, *workers)]
        before = cpu_seconds(pids)
        asyncio.run(let_in(seekers))
        each = (cpu_seconds(pids) - before) / len(seekers)
    print(f"{len(seekers):,} seekers arrive in {options.window:g} s, {options.workers} worker(s)")
    report(seekers)
    print(f"servers' CPU       {each * 1000:.1f} ms for each seeker")


if __name__ == "__main__":
    main(sys.argv[1:])
