import queue
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from random import Random

import click

from tests.faults.chaos import Tally, play_round, rounds_of


@click.command()
@click.option("--faults", type=click.IntRange(1), default=200, show_default=True)
@click.option("--seed", type=int, default=1, show_default=True)
@click.option("--only", metavar="TEXT", default="", help="Only faults with this in their name.")
@click.option(
    "--jobs", type=click.IntRange(1), default=4, show_default=True, help="Deployments at once."
)
@click.option("--minutes", type=click.FloatRange(0), help="Begin no fault after this long.")
def main(faults, seed, only, jobs, minutes):
    """Break the service and its stores while clients play, and check all after each fault."""
    tally, spawning = Tally(faults), get_context("spawn")
    rounds = rounds_of(faults, only, jobs, Random(seed))
    until = float("inf") if minutes is None else time.time() + minutes * 60
    try:
        with spawning.Manager() as shared, ProcessPoolExecutor(jobs, spawning) as pool:
            reports = shared.Queue()
            playing = [pool.submit(play_round, *each, reports, until) for each in rounds]
            try:
                while not (all(each.done() for each in playing) and reports.empty()):
                    with suppress(queue.Empty):
                        click.echo(tally.add(reports.get(timeout=0.2)))
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
            for each in playing:
                each.result()
    finally:
        click.echo(f"\n{tally.summary(seed)}")
    sys.exit(not tally.has_passed)


if __name__ == "__main__":
    main()
