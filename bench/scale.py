"""100,000 stored matches against 10,000: latency, start-up and rebuilding."""

import statistics
import subprocess
import time
from contextlib import suppress
from functools import partial

import psutil

from bench.stage import milliseconds, stores, timed_move
from bench.stored_matches import short_and_finished, store_editions, store_matches
from tests.harness import Deployment, Party
from tests.harness.deployment import FAIRTABLE

SIZES = (10_000, 100_000)
_LISTS = """{ myMatches(first: 20) { nodes { matchId status } }
    leaderboard(game: "friends-forever", first: 20) { nodes { __typename } } }"""


def main() -> None:
    with stores() as small, stores() as large:
        (large.folder / "embedded").mkdir()
        with Deployment(large.folder / "embedded") as embedded:
            for deployment in (small, large, embedded):
                deployment.run("migrate").check_returncode()
            store_editions([small, large, embedded])
            store_matches([small, large, embedded], range(SIZES[0]), short_and_finished)
            store_matches([large, embedded], range(*SIZES), short_and_finished)
            for size, deployment in zip(SIZES, (small, large), strict=True):
                deployment.sql("VACUUM ANALYZE")
                _rebuild(size, deployment)
            _compare_latency(small, large)
            for name, deployment in (("Postgres", large), ("Embedded", embedded)):
                print(f"{name}, start-up to the first move: {_first_move(deployment):.1f} s")


def _rebuild(size: int, deployment: Deployment) -> None:
    started, most = time.monotonic(), 0
    command = [*FAIRTABLE, "rebuild"]
    process = psutil.Popen(command, env=deployment.environment(), stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            most = max(most, process.memory_info().rss)
        time.sleep(0.1)
    if process.returncode:
        raise SystemExit("The rebuild failed.")
    events, seconds = deployment.stored_rows()[0], time.monotonic() - started
    print(f"Rebuild of {size:,} matches, {events:,} events: {seconds:.1f} s, {most / 1e6:.0f} MB")


def _compare_latency(*deployments: Deployment) -> None:
    """Requests alternate between the two, so that both meet the same machine."""
    servers = [deployment.spawn() for deployment in deployments]
    times: dict[str, list[list[float]]] = {name: [[], []] for name in ("move", "match", "lists")}
    for _ in range(20):
        tables = [Party(server, seats=4) for server in servers]
        for _ in range(15):
            for side, table in enumerate(tables):
                times["move"][side].append(timed_move(table))
                times["match"][side].append(milliseconds(partial(table.host.match, table.id)))
        for side, table in enumerate(tables * 10):
            times["lists"][side % 2].append(milliseconds(partial(table.host.ask, _LISTS)))
    for name, sides in times.items():
        few, many = map(statistics.median, sides)
        print(f"Median {name} latency: {few:.2f} ms against {many:.2f} ms, x{many / few:.2f}")
    for server in servers:
        server.stop()


def _first_move(deployment: Deployment) -> float:
    server = deployment.spawn()
    table = Party(server)
    server.stop()
    started = time.monotonic()
    server.start()
    table.play()
    seconds = time.monotonic() - started
    server.stop()
    return seconds


if __name__ == "__main__":
    main()
