"""A long run of faults, cut into rounds so that the log, and with it each rebuild, stays short."""

import itertools
import math
import time
import traceback
from typing import NamedTuple

import click

from service.server.memory import settle_memory
from tests.faults.kinds import FAULTS
from tests.faults.rounds import new_round

LONGEST_REFUSAL_SECONDS = 5
_LONGEST_ROUND = 25


def rounds_of(count, only, jobs, rng):
    """Each round's seed and faults. Every kind comes up equally often, in a random order."""
    kinds = [name for name in FAULTS if only in name]
    if not kinds:
        raise click.UsageError(f"--only matches none of: {', '.join(FAULTS)}.")
    faults = list(itertools.islice(itertools.cycle(kinds), count))
    rng.shuffle(faults)
    rounds = min(jobs * math.ceil(count / _LONGEST_ROUND / jobs), count)
    return [(rng.getrandbits(32), faults[first::rounds]) for first in range(rounds)]


class Failure(NamedTuple):
    faults: list[str]
    """Those that struck its deployment, in order. The last one failed."""
    details: str


def play_round(seed, faults, reports, until):
    """Reports each outcome at once. After a failure, the rest strike a new deployment."""
    settle_memory()
    left = list(faults)
    while left and time.time() < until:
        struck = []
        try:
            with new_round(seed) as current:
                while left and time.time() < until:
                    struck.append(left.pop(0))
                    try:
                        reports.put(current.survive(struck[-1]))
                    except Exception:
                        details = traceback.format_exc() + _warnings(current.rig)
                        reports.put(Failure(struck, details))
                        break
        except Exception:
            reports.put(Failure([*struck, "starting or stopping"], traceback.format_exc()))
            if not struck:
                return


class Tally:
    def __init__(self, planned):
        self._planned, self._started = planned, time.monotonic()
        self._outcomes, self._failures = [], []

    @property
    def has_passed(self):
        return len(self._outcomes) == self._planned and not self._failures

    def add(self, report):
        """Gives the line to print."""
        if isinstance(report, Failure):
            self._failures.append(f"The last of: {', '.join(report.faults)}.")
            return f"{self._so_far()}  FAILED {report.faults[-1]}\n{report.details}"
        self._outcomes.append(report)
        if (slowest := report.slowest_refusal or 0) > LONGEST_REFUSAL_SECONDS:
            self._failures.append(f"UNAVAILABLE took {slowest:.2f} s with {report.fault}.")
        return f"{self._so_far()} {report.seconds:5.1f} s {report.fault}"

    def summary(self, seed):
        """A Markdown table, the count, and each failure."""
        rows = [
            _row(fault, own)
            for fault in FAULTS
            if (own := [outcome for outcome in self._outcomes if outcome.fault == fault])
        ]
        count = f"{len(self._outcomes)} of {self._planned} faults"
        return "\n".join(
            [
                "| Fault | Survived | Moves acknowledged | Commands lost | Slowest UNAVAILABLE |",
                "|---|--:|--:|--:|--:|",
                *rows,
                _row("**all**", self._outcomes),
                f"\nSurvived {count} in {self._minutes():.1f} min (seed {seed}).",
                *(f"FAILED: {failure}" for failure in self._failures),
            ]
        )

    def _so_far(self):
        survived = f"{len(self._outcomes)}/{self._planned} survived"
        return f"[{self._minutes():4.1f} min, {survived}, {len(self._failures)} failed]"

    def _minutes(self):
        return (time.monotonic() - self._started) / 60


def _row(name, outcomes):
    moves = sum(outcome.moves for outcome in outcomes)
    lost = sum(outcome.lost_in_restore for outcome in outcomes)
    slowest = max((outcome.slowest_refusal or 0 for outcome in outcomes), default=0)
    refusal = f"{slowest:.2f} s" if slowest else "none"
    return f"| {name} | {len(outcomes)} | {moves:,} | {lost} | {refusal} |"


def _warnings(rig):
    lines = [line for process in rig.processes for line in process.output().splitlines()]
    return "\n".join(sorted(line for line in lines if '"status":' not in line)[-30:])
