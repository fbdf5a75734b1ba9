"""How fast a log is audited and folded: `python -m bench.replay`.

Times are this process's own CPU time, so that a busy machine changes them little.
"""

import statistics
import time
from collections.abc import Callable
from random import Random

from fairtable_proofs.values import canonical_json

from domain.audit import audit_match
from domain.game.catalogue import installed_games
from domain.game.interface import AnyGame
from domain.match import commands as cmd
from domain.match.aggregate import replay
from domain.match.bots import bot_move
from domain.testing.local_match import LocalMatch, numbered_seed

MATCHES = 20
REPEATS = 5


def played(game: AnyGame, number: int, extensions: int = 0) -> LocalMatch:
    """A full table of sensible players, with `extensions` clock entries before each move."""
    clock = 60 if extensions else None
    local = LocalMatch(game, game.max_seats, numbered_seed(number), clock_seconds=clock).fill()
    rng = Random(number)
    while waits := local.match.outline.waits:
        for _ in range(extensions):
            local.ask(cmd.ExtendClocks(1000))
        local.make(waits[0].seat, bot_move(local.match, waits[0].seat, rng))
    return local


def best_time(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def audit_time(local: LocalMatch) -> float:
    links, edition = local.links, canonical_json(local.match.setup.edition)

    def audit() -> None:
        result = audit_match(
            local.match.id, links, local.seed, installed_games(), lambda _: edition
        )
        if not result.ok:
            raise SystemExit(f"An honest match failed its audit: {result.findings}")

    return best_time(audit)


def fold_time(local: LocalMatch) -> float:
    """From the stored bytes to the state after each entry."""
    links = local.links
    return best_time(lambda: sum(1 for _ in replay(local.blank, links)))


def report(game: AnyGame) -> None:
    matches = [played(game, number) for number in range(MATCHES)]
    entries = [len(local.steps) for local in matches]
    audits = [1000 * audit_time(local) for local in matches]
    rate = sum(entries) / sum(map(fold_time, matches))
    print(
        f"{game.id:16} {statistics.median(entries):4.0f} entries   audit "
        f"{statistics.median(audits):5.1f} ms (slowest {max(audits):5.1f})   "
        f"fold {rate:7,.0f} entries/s"
    )


def report_scaling(game: AnyGame) -> None:
    """The rules bound a match's moves, so clock entries make up the length."""
    short, long = played(game, 0, extensions=19), played(game, 0, extensions=199)
    print(
        f"{game.id:16} {len(short.steps):5,} to {len(long.steps):6,} entries   "
        f"audit x{audit_time(long) / audit_time(short):.1f}   "
        f"fold x{fold_time(long) / fold_time(short):.1f}"
    )


def main() -> None:
    games = installed_games().games
    print(f"The median of {MATCHES} matches")
    for game in games:
        report(game)
    print("Ten times the entries")
    for game in games:
        report_scaling(game)


if __name__ == "__main__":
    main()
