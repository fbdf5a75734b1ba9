"""A round: one deployment and one crowd, through a row of faults."""

import time
from contextlib import contextmanager
from random import Random
from typing import NamedTuple

from tests.faults.checks import Inspector
from tests.faults.crowd import Crowd
from tests.faults.kinds import FAULTS
from tests.faults.rig import running_rig
from tests.faults.studio import Studio


class Outcome(NamedTuple):
    fault: str
    seconds: float
    moves: int
    lost_in_restore: int
    slowest_refusal: float | None
    """The longest that a command waited for UNAVAILABLE."""


class Round:
    def __init__(self, rig, crowd, rng):
        self.rig, self.crowd = rig, crowd
        self.studio = rig.studio = Studio(rig, crowd, Random(rng.random()))
        self.inspector = Inspector(rig, crowd, self.studio)
        self._rng = rng

    def survive(self, fault):
        """Strikes, and raises unless every check holds afterwards."""
        crowd, inspector = self.crowd, self.inspector
        started, moves, lost = time.monotonic(), crowd.moves, inspector.lost_in_restores
        crowd.refusal_seconds.clear()
        crowd.play(self._rng.randint(3, 10))
        repeats = self.studio.repeats
        self.studio.settle_a_match()
        time.sleep(self._rng.uniform(0, 0.03))  # To strike at any point of a request.
        inspector.inspect(FAULTS[fault](self.rig, crowd, self._rng))
        if fault.startswith("redis"):  # This covers the rebuild that ended the last inspection too.
            assert self.studio.repeats == repeats, "A webhook was sent again."
        return Outcome(
            fault,
            time.monotonic() - started,
            crowd.moves - moves,
            inspector.lost_in_restores - lost,
            max(crowd.refusal_seconds, default=None),
        )


@contextmanager
def new_round(seed):
    """The seed fixes every choice, though not how processes interleave or the dice fall."""
    rng = Random(seed)
    with running_rig() as rig, Crowd(rig.replicas, rng) as crowd:
        yield Round(rig, crowd, rng)
