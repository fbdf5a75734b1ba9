"""Real stores with fsync on, the servers under test, and the load client."""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx
import psutil

from tests.harness import Deployment, Party, eventually
from tests.harness.deployment import ProcessServer
from tests.stores import Postgres, Redis, free_port
from tests.stores.node import node, npm_install
from tests.stores.reaper import reap_later

HERE = Path(__file__).parent


@contextmanager
def stores() -> Iterator[Deployment]:
    """An empty deployment on Postgres and Redis. Rate limits are off; all else is as shipped."""
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
        postgres, redis = held.enter_context(Postgres()), held.enter_context(Redis())
        yield held.enter_context(Deployment(folder, postgres, redis))


@contextmanager
def peer(database_url: str | None) -> Iterator[str]:
    """The URL of boardgame.io, on Postgres or in memory."""
    npm_install(HERE)
    port = free_port()
    command = [node(), HERE / "peer" / "server.cjs", str(port), *filter(None, [database_url])]
    process = subprocess.Popen(command, env={"NODE_ENV": "production"}, stdout=subprocess.DEVNULL)
    reap_later(process.pid)
    url = f"http://127.0.0.1:{port}"

    def answers() -> bool:
        try:
            return httpx.get(f"{url}/games", trust_env=False).is_success
        except httpx.TransportError:
            return False

    try:
        eventually(answers)
        yield url
    finally:
        process.kill()
        process.wait()


def load(script: str, *, seconds_at_most: float = 600, **options: object) -> dict[str, Any]:
    """Runs a script in load/ and returns its figures."""
    npm_install(HERE)
    command = [node(), HERE / "load" / f"{script}.mjs", json.dumps(options)]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=seconds_at_most)
    return json.loads(output.stdout)


def costed_moves(servers: Sequence[ProcessServer], **options: object) -> dict[str, float]:
    """The figures of `moves`, and as `cpu` the servers' microseconds for each timed move."""
    npm_install(HERE)
    given = {"driver": "fairtable", "url": [server.url for server in servers], **options}
    command = [node(), HERE / "load" / "moves.mjs", json.dumps(given)]
    processes = [psutil.Process(server.process.pid) for server in servers]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as client:
        (_, before), (line, after) = (
            (line, sum(sum(process.cpu_times()[:2]) for process in processes))
            for line in client.stdout
        )
    figures = json.loads(line)
    return figures | {"cpu": (after - before) / figures["moves"] * 1e6}


def spread(values: Sequence[float], decimals: int = 0) -> str:
    """The median, and the range in brackets."""
    median, low, high = statistics.median(values), min(values), max(values)
    return f"{median:,.{decimals}f} ({low:,.{decimals}f}-{high:,.{decimals}f})"


def megabytes(server: ProcessServer) -> float:
    """Resident memory."""
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


def milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def timed_move(table: Party) -> float:
    """From sending a move over HTTP to its answer."""
    mover = table.mover
    move = table.choose(mover)
    return milliseconds(lambda: table.updates.append(mover.command("play", **move)))
