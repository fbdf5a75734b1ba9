"""A Postgres that stops, takes no commits or goes back in time."""

import time
from typing import NamedTuple

from tests.faults import blocking
from tests.faults.kinds.registry import fault
from tests.harness import Party

_PERIODS = "SELECT count(*) FROM uptime"
_WRITABLE = 'fairtable_store_writable{store="postgres"}'
_BLOCKED = "SELECT pid, query_start FROM pg_stat_activity WHERE wait_event = 'relation'"


class Restore(NamedTuple):
    """Times by `time.monotonic`."""

    backed_up_at: float
    restored_at: float
    noticed_at: float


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
        blocked = set(crowd.until(lambda: rig.deployment.sql(_BLOCKED), "a commit was blocked"))
        _see_no_commits(rig, crowd)
        crowd.until(
            lambda: blocked.isdisjoint(rig.deployment.sql(_BLOCKED)), "Postgres ended the waits"
        )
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
    rig.expected_errors.append("The log has lost events")
    rig.postgres.restore(url, backup)
    restored_at = time.monotonic()
    crowd.until(lambda: rig.generation() != generation, "the restore was noticed")
    noticed_at = time.monotonic()
    crowd.until(lambda: "HISTORY_CHANGED" in witness.errors, "the witness heard of the restore")
    crowd.until(
        lambda: all(process.gauge("fairtable_log_rewound") for process in rig.processes),
        "every process knew of the alarm",
    )
    assert rig.deployment.run("dismiss-alarm").returncode == 0
    return Restore(backed_up_at, restored_at, noticed_at)


def _see_no_commits(rig, crowd, meanwhile=lambda: None):
    """Moves are refused and every process says so, while reading goes on."""

    def is_known():
        time.sleep(0.2)
        meanwhile()
        writable = (process.gauge(_WRITABLE) for process in rig.processes)
        return len(crowd.refusal_seconds) > refused and all(each == 0 for each in writable)

    refused = len(crowd.refusal_seconds)
    crowd.until(is_known, "every process knew that moves can't commit")
    for process in rig.processes:
        crowd.until(lambda p=process: p.http.get("/readyz").is_success, "all were still ready")


def _see_postgres_away(rig, crowd):
    refused = len(crowd.refusal_seconds)
    crowd.until(lambda: len(crowd.refusal_seconds) > refused, "a move got UNAVAILABLE")
    assert all(process.http.get("/healthz").is_success for process in rig.processes)
