"""How punctually many clocks fire, and what a worker costs meanwhile: `python -m bench.clocks`.

One API process and the workers run on a fresh Postgres (with fsync) and Redis. A timeout counts
from when this process can read it in the log, so the figures include its commit.
"""

import argparse
import asyncio
import math
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import psutil

from domain.match import commands as cmd
from domain.match.chain import Link
from domain.match.entry import read_outline_entry
from domain.streams.topics import decode_event
from service.bootstrap import Container, bootstrap
from service.matches.writer import Order, Writer
from service.players.auth.caller import Caller
from service.server.http_server import run
from service.settings import read_settings
from service.settings.pace import Pace
from service.store.log import Log
from service.usecases.seating.opening import Opening
from tests.harness import Deployment
from tests.stores import Postgres, Redis

OPENED_AT_ONCE = 50
TRIAL_MATCHES = 200
SETTLE_SECONDS = 3
GIVE_UP_SECONDS = 30


async def start_clock(app: Container, number: int, due: float) -> tuple[str, float]:
    """A two-seat match, and its deadline: within a second of `due`."""
    command = cmd.CreateMatch("friends-forever", 2, clock_seconds=math.ceil(due - time.time()))
    created = await app[Opening].create_match(Caller(player_id=f"host-{number}"), command, None)
    join = Order(created.match.match_id, cmd.JoinMatch(), f"guest-{number}")
    outline = (await app[Writer].submit(join)).match.outline
    return outline.id, min(wait.deadline.timestamp() for wait in outline.waits if wait.deadline)


async def start_clocks(
    app: Container, count: int, first_due: float, window: float
) -> dict[str, float]:
    deadlines: dict[str, float] = {}
    for start in range(0, count, OPENED_AT_ONCE):
        numbers = range(start, min(start + OPENED_AT_ONCE, count))
        deadlines.update(
            await asyncio.gather(
                *(start_clock(app, n, first_due + window * n / count) for n in numbers)
            )
        )
    return deadlines


async def seconds_to_start(app: Container, count: int) -> float:
    """A generous guess, from a trial whose clocks run for a day."""
    began = time.time()
    await start_clocks(app, TRIAL_MATCHES, began + 86_400, 0)
    return 2 * (time.time() - began) * count / TRIAL_MATCHES


def cpu_seconds(pids: Sequence[int]) -> float:
    return sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids)


async def watch(
    app: Container, position: int, deadlines: dict[str, float]
) -> tuple[list[float], int]:
    """How late each first timeout came, sorted, and how many clocks were extended."""
    waiting, lateness, actors = dict(deadlines), [], Counter[cmd.Actor]()
    give_up = max(deadlines.values()) + GIVE_UP_SECONDS
    while waiting and time.time() < give_up:
        page = await app[Log].tail(position + 1, 5000)
        seen = time.time()
        for notification in page:
            position = notification.id
            if isinstance(link := decode_event(notification.state), Link):
                actors[by := read_outline_entry(link).body.by] += 1
                if by is cmd.Actor.CLOCK and link.match_id in waiting:
                    lateness.append(seen - waiting.pop(link.match_id))
        await asyncio.sleep(0.02)
    return sorted(lateness) + [math.inf] * len(waiting), actors[cmd.Actor.SYSTEM]


async def measure(cluster: Deployment, pids: list[int], options: argparse.Namespace) -> None:
    async with bootstrap(read_settings(cluster.environment())) as app:
        quiet = SETTLE_SECONDS + options.idle
        first_due = await seconds_to_start(app, options.clocks) + time.time() + quiet
        deadlines = await start_clocks(app, options.clocks, first_due, options.window)
        if time.time() + quiet > first_due:
            raise SystemExit("Opening the matches took too long. Use a quieter machine.")
        await asyncio.sleep(first_due - options.idle - time.time())
        position = await app[Log].last_position()
        cpu_at_first = cpu_seconds(pids)
        await asyncio.sleep(options.idle)
        cpu_when_due = cpu_seconds(pids)
        grace = app[Pace].clock_grace_seconds
        due = {match_id: deadline + grace for match_id, deadline in deadlines.items()}
        lateness, extended = await watch(app, position, due)
    idle = (cpu_when_due - cpu_at_first) / options.idle / len(pids)
    each = (cpu_seconds(pids) - cpu_when_due) / options.clocks
    punctual = sum(late <= 1 for late in lateness) / len(lateness)
    median, p99 = (lateness[math.ceil(len(lateness) * share) - 1] for share in (0.5, 0.99))
    print(
        f"{options.clocks:,} clocks run out over {options.window:g} s, {options.workers} worker(s)"
    )
    print(f"fired within 1 s   {punctual:.2%}")
    print(f"late by            median {median:.3f} s, p99 {p99:.3f} s, most {lateness[-1]:.3f} s")
    print(f"clocks extended    {extended} (after a stall that counted as an outage)")
    print(f"workers' CPU       {each * 1000:.1f} ms for each clock")
    print(f"idle worker        {idle:.2%} of a core, over {options.idle:g} s")


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clocks", type=int, default=10_000)
    parser.add_argument("--window", type=float, default=60, help="seconds in which all run out")
    parser.add_argument("--idle", type=float, default=20, help="seconds to watch an idle worker")
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args(arguments)
    with (
        tempfile.TemporaryDirectory() as folder,
        Postgres() as postgres,
        Redis() as redis,
        Deployment(Path(folder), postgres, redis) as cluster,
    ):
        cluster.spawn("serve", "--no-worker")
        workers = [cluster.spawn("worker") for _ in range(options.workers)]
        run(measure(cluster, [worker.process.pid for worker in workers], options))


if __name__ == "__main__":
    main(sys.argv[1:])
