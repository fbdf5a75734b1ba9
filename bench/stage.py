"""Real stores with fsync on, the servers under test, and the load client."""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import httpx
import psutil

from tests.clients.javascript.package import SOURCE as LIBRARY
from tests.harness import Deployment, Party, eventually
from tests.harness.deployment import ProcessServer
from tests.stores import Postgres, Redis, free_port
from tests.stores.cache import exclusively, output_of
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


@cache
def prepare_load() -> None:
    """The load client takes its documents from the library, part of which is generated."""
    npm_install(LIBRARY)
    with exclusively("javascript-client"):
        output_of([node(), LIBRARY / "build" / "generate.js"])


def load(script: str, *, seconds_at_most: float = 600, **options: object) -> dict[str, Any]:
    """Runs a script in load/ and returns its figures."""
    prepare_load()
    command = [node(), HERE / "load" / f"{script}.mjs", json.dumps(options)]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=seconds_at_most)
    return json.loads(output.stdout)


def costed(
    script: str, servers: Sequence[ProcessServer], **options: object
) -> tuple[dict[str, float], list[float]]:
    """A script's figures, and the servers' seconds of CPU for each part that it marks."""
    prepare_load()
    command = [node(), HERE / "load" / f"{script}.mjs", json.dumps(options)]
    processes = [psutil.Process(server.process.pid) for server in servers]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as client:
        marks = [(line, sum(sum(p.cpu_times()[:2]) for p in processes)) for line in client.stdout]
    if client.returncode:
        raise subprocess.CalledProcessError(client.returncode, command)
    return json.loads(marks[-1][0]), [after - before for (_, before), (_, after) in pairwise(marks)]


def costed_moves(servers: Sequence[ProcessServer], **options: object) -> dict[str, float]:
    """The figures of `moves`, and as `cpu` the servers' microseconds for each timed move."""
    urls = [server.url for server in servers]
    figures, (seconds,) = costed("moves", servers, driver="fairtable", url=urls, **options)
    return figures | {"cpu": seconds / figures["moves"] * 1e6}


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
