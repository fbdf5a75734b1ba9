import json
import shutil
from datetime import UTC, datetime

import pytest

from projections.redis.keyspace import Keyspace
from tests.harness import Party, eventually, refused
from tests.harness.desk import delete_me, record, verified


def lost_receipts(table, kept):
    """Whether the record is sound, and what it makes of receipts past the first `kept`."""
    receipts = [update["entry"]["receipt"] for update in table.updates]
    result = verified(record(table.host, table.id), receipts)
    assert all("CONFIRMED" in check.outcome for check in result.receipts[:kept])
    return result.ok, {check.outcome for check in result.receipts[kept:]}


def restores(table):
    parsed = json.loads(record(table.host, table.id))
    return parsed["status"], [restore["version"] for restore in parsed["restores"]]


def test_a_restore_under_a_running_server_is_explained_once_it_is_logged(cluster):
    server = cluster.serve()
    running, over, leaver = Party(server).play(2), Party(server, present=1), server.guest("Quince")
    over.host.command("cancelMatch", matchId=over.id)
    backup, taken = cluster.postgres.dump(cluster.database_url), datetime.now(UTC)
    running.play(3)
    for player in (leaver, server.guest()):
        delete_me(player)
    erased = cluster.run("erasures").stdout.split()
    cluster.postgres.restore(cluster.database_url, backup)

    eventually(lambda: running.host.match(running.id)["version"] == 4)
    running.updates[4:], lost = [], running.updates[4:]
    running.play()  # Before the operator gets to it, so that the log's end is not the backup's.
    running.updates[4:] = lost
    newer = Party(server)
    assert lost_receipts(running, kept=4) == (False, {"CONTRADICTED"})

    generation = server.app[Keyspace].generation
    done = cluster.run("restored", "--without-decisions", "--backup-time", taken.isoformat())
    assert (done.returncode, "abandoned: 1." in done.stdout) == (0, True), done.stderr
    assert lost_receipts(running, kept=4) == (True, {"LOST_IN_RESTORE"})
    assert [*map(restores, (running, over, newer))] == [
        ("ABANDONED", [4]),
        ("ABANDONED", [2]),
        ("PLAYING", [0]),
    ]
    assert server.app[Keyspace].generation != generation

    assert leaver.ask("{ me { name } }") == {"me": {"name": "Quince"}}
    assert cluster.run("erase", "--ignore-unknown", *erased).returncode == 0
    with refused("UNAUTHENTICATED"):
        leaver.ask("{ me { name } }")


@pytest.mark.parametrize(
    ("flags", "status"), [([], "ABANDONED"), (["--keep-unfinished"], "PLAYING")]
)
def test_an_embedded_store_is_restored_from_a_copy_of_its_folder(embedded, tmp_path, flags, status):
    folder, backup = embedded.settings["data_dir"], tmp_path / "backup"
    table = Party(server := embedded.serve(worker=False)).play(2)
    server.stop()
    shutil.copytree(folder, backup)
    table.move_to(server := embedded.serve(worker=False))
    table.play(2)
    server.stop()
    shutil.rmtree(folder)
    backup.rename(folder)
    assert embedded.run("restored", "--without-decisions", *flags).returncode == 0
    table.move_to(embedded.serve(worker=False))
    assert restores(table) == (status, [None])
    assert lost_receipts(table, kept=4) == (True, {"LOST_IN_RESTORE"})


@pytest.mark.parametrize(
    ("time", "cause"), [("2020-01-01 10:00", "with its zone"), ("2999-01-01T00:00Z", "future")]
)
def test_a_doubtful_backup_time_changes_nothing(embedded, time, cause):
    Party(server := embedded.serve(worker=False))
    server.stop()
    before = embedded.stored_rows()
    refusal = embedded.run("restored", "--without-decisions", "--backup-time", time)
    assert refusal.returncode != 0
    assert cause in refusal.stderr
    assert embedded.stored_rows() == before
