"""Processes that die, restart or tell the wrong time."""

import os
import signal
import time
from email.utils import parsedate_to_datetime

from tests.faults.kinds.registry import fault
from tests.faults.program import HOUR


@fault
def replica_killed(rig, crowd, rng):
    replica = rng.choice(rig.replicas)
    replica.kill()
    crowd.play(5)
    replica.start()


@fault
def worker_killed(rig, crowd, rng):
    rig.worker.kill()
    crowd.play(5)
    rig.worker.start()


@fault
def rolling_restart(rig, crowd, rng):
    for process in rng.sample(rig.processes, len(rig.processes)):
        assert process.stop() == 0
        process.start()


@fault
def replica_an_hour_fast(rig, crowd, rng):
    replica = rng.choice(rig.replicas)

    def its_time():
        return parsedate_to_datetime(replica.http.get("/healthz").headers["Date"])

    os.kill(replica.process.pid, signal.SIGUSR1)
    with crowd.resting():
        crowd.until(
            lambda: its_time().timestamp() > time.time() + HOUR / 2, "its clock was fast", pause=0.1
        )
    crowd.play(20)
    os.kill(replica.process.pid, signal.SIGUSR2)
    assert not _is_heartbeat_ahead(rig)
    assert not rig.deployment.sql(
        "SELECT 1 FROM stored_events WHERE topic = 'match.entry' AND now() + '10 min'"
        " < (convert_from(state, 'UTF8')::json -> 'body' ->> 'at')::timestamptz"
    )


@fault
def replica_left_its_heartbeat_ahead(rig, crowd, rng):
    """As if a process had stamped it by a clock that was fast."""
    rig.deployment.sql("UPDATE api_heartbeat SET at_ms = at_ms + ?", HOUR * 1000)
    with crowd.resting():
        crowd.until(lambda: not _is_heartbeat_ahead(rig), "the heartbeat was taken back")


def _is_heartbeat_ahead(rig):
    ((beat,),) = rig.deployment.sql("SELECT at_ms FROM api_heartbeat")
    return beat / 1000 > time.time() + HOUR / 2
