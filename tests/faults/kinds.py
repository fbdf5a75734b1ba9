"""The faults. Each strikes while the crowd plays, and starts again whatever it stopped."""

import time
from typing import NamedTuple

from tests.harness import Party

FAULTS = {}


class Restore(NamedTuple):
    """Times by `time.monotonic`."""

    backed_up_at: float
    restored_at: float
    noticed_at: float


def fault(strike):
    FAULTS[strike.__name__.replace("_", " ")] = strike
    return strike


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
def redis_flushed(rig, crowd, rng):
    rig.in_redis("FLUSHALL")


@fault
def redis_killed(rig, crowd, rng):
    """It comes back from its last snapshot, which may be from before any earlier fault."""
    rig.redis.kill()
    crowd.play(10)
    rig.redis.start()


@fault
def redis_frozen(rig, crowd, rng):
    rig.redis.freeze()
    crowd.play(10)
    rig.redis.thaw()


@fault
def redis_out_of_memory(rig, crowd, rng):
    rig.in_redis("CONFIG", "SET", "maxmemory", 1)
    crowd.play(10)
    rig.in_redis("CONFIG", "SET", "maxmemory", 0)


@fault
def redis_back_from_an_old_snapshot(rig, crowd, rng):
    rig.in_redis("SAVE")
    crowd.play(rng.randrange(10, 40))
    rig.redis.kill()
    rig.redis.start()


@fault
def postgres_restarted(rig, crowd, rng):
    rng.choice([rig.postgres.stop, rig.postgres.kill])()
    _see_postgres_away(rig, crowd)
    rig.postgres.start()


@fault
def postgres_frozen(rig, crowd, rng):
    rig.postgres.freeze()
    _see_postgres_away(rig, crowd)
    rig.postgres.thaw()


@fault
def every_connection_killed(rig, crowd, rng):
    killed = rig.deployment.sql(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
        " WHERE datname = current_database() AND pid <> pg_backend_pid()"
    )
    assert len(killed) >= len(rig.processes)
    assert sum(rig.in_redis("CLIENT", "KILL", "TYPE", kind) for kind in ("normal", "pubsub"))


@fault
def commit_reply_lost(rig, crowd, rng):
    rig.proxy.replies_to_lose = rng.randint(1, 5)
    crowd.until(lambda: not rig.proxy.replies_to_lose, "the replies were lost")


@fault
def postgres_restored(rig, crowd, rng):
    # This match is sure to lose an entry that its subscriber has, however the others fall.
    lobby = Party(rig.replicas[0], seats=3, present=1)
    witness = crowd.subscribe(lobby.host, lobby.id, rng)
    latecomer = rig.replicas[1].guest()
    backed_up_at, url = time.monotonic(), rig.deployment.database_url
    backup = rig.postgres.dump(url)
    latecomer.command("joinMatch", inviteCode=lobby.code)
    crowd.until(lambda: len(witness.got) == 2, "the witness got the entry to be lost")
    crowd.play(rng.randrange(5, 30))
    generation = rig.generation()
    rig.postgres.restore(url, backup)
    restored_at = time.monotonic()
    crowd.until(lambda: rig.generation() != generation, "the restore was noticed")
    noticed_at = time.monotonic()
    crowd.until(lambda: "HISTORY_CHANGED" in witness.errors, "the witness heard of the restore")
    return Restore(backed_up_at, restored_at, noticed_at)


def _see_postgres_away(rig, crowd):
    refused = len(crowd.refusal_seconds)
    crowd.until(lambda: len(crowd.refusal_seconds) > refused, "a move got UNAVAILABLE")
    assert all(process.http.get("/healthz").is_success for process in rig.processes)
