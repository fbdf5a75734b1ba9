"""`fairtable export` of full-length matches: records a second, and memory."""

import argparse
import subprocess
import time
from collections.abc import Iterator
from functools import partial

import psutil

from bench import stored_matches as stored
from bench.stage import stores
from domain.match import commands as cmd
from domain.values.events import Event
from tests.harness import Deployment
from tests.harness.deployment import FAIRTABLE

_GAMES = ("friends-forever", "glamour", "wishes")
_SEATS = 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=2000, help="of each game")
    size = parser.parse_args().matches
    with stores() as deployment:
        deployment.run("migrate").check_returncode()
        stored.store_editions([deployment])
        for at, game in enumerate(_GAMES):
            stored.store_matches(
                [deployment], range(at * size, (at + 1) * size), partial(_match, game)
            )
        deployment.run("rebuild", seconds=3600).check_returncode()
        deployment.sql("VACUUM ANALYZE")
        start_up, _, _ = _export(deployment, "--group", "none")
        for game in _GAMES:
            seconds, written, most = _export(deployment, "--game", game)
            _, _, fewer = _export(deployment, "--game", game, "--group", "tenth")
            print(
                f"{game}: {size / (seconds - start_up):,.0f} records a second, of "
                f"{written / size / 1000:.0f} kB each; {most:.0f} MB ({fewer:.0f} for a tenth)"
            )
        seconds, _, most = _export(deployment, "--format", "csv")
        print(
            f"CSV: {len(_GAMES) * size / (seconds - start_up):,.0f} matches a second, {most:.0f} MB"
        )
        print(f"Start-up, which those rates leave out: {start_up:.1f} s")


def _match(game: str, number: int) -> Iterator[Event]:
    players, group = stored.random_players(number, _SEATS), None if number % 10 else "tenth"
    opening = cmd.ArrangeMatch(game, _SEATS, players=tuple(players), group=group)
    return stored.played(number, opening, players)


def _export(deployment: Deployment, *options: str) -> tuple[float, int, float]:
    """Seconds, bytes written, and the peak of resident memory in MB."""
    started, command = time.monotonic(), [*FAIRTABLE, "export", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=deployment.environment(), **pipes) as process:
        watched, written, most = psutil.Process(process.pid), 0, 0
        while piece := process.stdout.read(2**18):
            written, most = written + len(piece), max(most, watched.memory_info().rss)
    if process.returncode:
        raise SystemExit("The export failed.")
    return time.monotonic() - started, written, most / 1e6


if __name__ == "__main__":
    main()
