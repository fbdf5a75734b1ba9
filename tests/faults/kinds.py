"""The faults. Each strikes while the crowd plays, and starts again whatever it stopped."""

import signal
import time
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from tests.faults import blocking
from tests.faults.fast_clock import HOUR
from tests.harness import Party
from tests.harness.scraping import samples

FAULTS = {}

_PERIODS = "SELECT count(*) FROM uptime"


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
def replica_an_hour_fast(rig, crowd, rng):
    replica = rng.choice(rig.replicas)

    def its_time():
        return parsedate_to_datetime(replica.http.get("/healthz").headers["Date"])

    replica.process.send_signal(signal.SIGUSR1)
    with crowd.resting():
        crowd.until(lambda: its_time().timestamp() > time.time() + HOUR / 2, "its clock was fast")
    crowd.play(20)
    replica.process.send_signal(signal.SIGUSR2)
    assert not _is_heartbeat_ahead(rig)
    assert not rig.deployment.sql(
        "SELECT 1 FROM stored_events WHERE topic = 'match.entry' AND now() + '10 min'"
        " < (convert_from(state, 'UTF8')::json -> 'body' ->> 'at')::timestamptz"
    )


@fault
def replica_left_its_heartbeat_ahead(rig, crowd, rng):
    """As one of release 1.0 does whose clock was fast."""
    rig.deployment.sql("UPDATE api_heartbeat SET at_ms = at_ms + ?", HOUR * 1000)
    with crowd.resting():
        crowd.until(lambda: not _is_heartbeat_ahead(rig), "the heartbeat was taken back")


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
def redis_failed_over(rig, crowd, rng):
    old, new = rig.redis, rig.spare_redis
    new.follow(old)
    old.fail_over_to(new)
    rig.redis, rig.spare_redis, rig.redis_address.target_port = new, old, new.port

    def is_deserted():  # But for the connection that asks.
        return [len(old.command("CLIENT LIST", "TYPE", kind)) for kind in ("normal", "pubsub")] == [
            1,
            0,
        ]

    crowd.until(is_deserted, "every connection left the demoted node")
    old.command("REPLICAOF", "NO", "ONE")


@fault
def redis_permission_withdrawn(rig, crowd, rng):
    rig.in_redis("ACL", "SETUSER", "default", rng.choice(["resetchannels", "-zadd", "-zrem"]))
    crowd.play(15)
    rig.in_redis("ACL", "SETUSER", "default", "allchannels", "allcommands")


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
def postgres_read_only(rig, crowd, rng):
    with blocking.read_only(rig.deployment):
        _see_no_commits(rig, crowd)


@fault
def postgres_disk_full(rig, crowd, rng):
    with blocking.disk_full(rig.deployment):
        _see_no_commits(rig, crowd)


@fault
def postgres_log_locked(rig, crowd, rng):
    with blocking.log_locked(rig.deployment):
        (periods,) = rig.deployment.sql(_PERIODS)
        _see_no_commits(rig, crowd)
    crowd.until(lambda: rig.deployment.sql(_PERIODS)[0] > periods, "the outage was recorded")


@fault
def postgres_standby_lost(rig, crowd, rng):
    """Meanwhile an operator ends the backends that wait for it, which makes their rows visible."""
    ending = rng.choice(["pg_terminate_backend", "pg_cancel_backend"])

    def end_waits():
        waiting = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
        return rig.deployment.sql(f"SELECT {ending}(pid) {waiting}")

    with rig.postgres.standby() as standby:
        rig.postgres.require_standby()
        crowd.play(3)
        with blocking.standby_lost(standby):
            crowd.until(end_waits, "a commit waited for the standby")
            lost_at = time.monotonic()
            _see_no_commits(rig, crowd, meanwhile=end_waits)
            early = [seen for seen in crowd.acknowledged if seen.asked_at > lost_at]
            assert not early, f"Acknowledged, though no standby had it: {early}"
        crowd.play(3)
        rig.postgres.require_standby(False)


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


def _is_heartbeat_ahead(rig):
    ((beat,),) = rig.deployment.sql("SELECT at_ms FROM api_heartbeat")
    return beat / 1000 > time.time() + HOUR / 2


def _see_no_commits(rig, crowd, meanwhile=lambda: None):
    """Moves are refused and every process says so, while reading goes on."""

    def is_known():
        time.sleep(0.2)
        meanwhile()
        writable = (
            samples(p.url).get(("fairtable_store_writable", "postgres")) for p in rig.processes
        )
        return len(crowd.refusal_seconds) > refused and not any(writable)

    refused = len(crowd.refusal_seconds)
    crowd.until(is_known, "every process knew that moves can't commit")
    for process in rig.processes:
        crowd.until(lambda p=process: p.http.get("/readyz").is_success, "all were still ready")


def _see_postgres_away(rig, crowd):
    refused = len(crowd.refusal_seconds)
    crowd.until(lambda: len(crowd.refusal_seconds) > refused, "a move got UNAVAILABLE")
    assert all(process.http.get("/healthz").is_success for process in rig.processes)
