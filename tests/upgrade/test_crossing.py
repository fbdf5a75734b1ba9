"""Who may take a store to a new format, and what an older release then says."""

import subprocess

import pytest

from service.store.schema.migrating import migrate, pending_migrations
from service.store.schema.migrations import MIGRATIONS
from tests.harness import Party
from tests.harness.desk import record
from tests.stores.release import last_release_command

OF_THE_LAST_RELEASE = MIGRATIONS[:7]


def is_old(deployment):
    with deployment.opened() as database:
        return pending_migrations(database) == [*MIGRATIONS[7:]]


@pytest.fixture
def old(cluster):
    with cluster.opened() as database:
        migrate(database, OF_THE_LAST_RELEASE)
    return cluster


@pytest.mark.parametrize("command", ["token --role admin", "audit --all", "worker"])
def test_no_other_command_shuts_the_running_release_out(old, command):
    done = old.run(*command.split())
    assert done.returncode != 0
    assert "Back it up, and run `fairtable migrate`" in done.stderr
    assert is_old(old)


@pytest.mark.parametrize("command", [["migrate"], ["serve", "--port", "0"]], ids=str)
@pytest.mark.parametrize("mistake", ["signing_key_file", "editions_dir", "oidc_issuer"])
def test_a_mistake_in_the_settings_stops_the_upgrade(old, tmp_path, command, mistake):
    (tmp_path / "editions").mkdir()
    (tmp_path / "editions" / "broken.json").write_text("{")
    values = {
        "signing_key_file": tmp_path / "editions" / "broken.json",
        "editions_dir": tmp_path / "editions",
        "oidc_issuer": "https://id.example.org",
    }
    assert old.run(*command, **{mistake: values[mistake]}).returncode == 1
    assert is_old(old)


def test_serve_upgrades_as_it_starts(old):
    assert Party(old.serve()).play(2).audit()["ok"]


def test_an_embedded_store_is_not_migrated_under_an_older_server(embedded):
    server = embedded.spawn(program=last_release_command())
    table = Party(server).play(2)
    done = embedded.run("migrate")
    assert (done.returncode, "Stop it first" in done.stderr) == (1, True)
    table.play()
    assert server.stop() == 0
    assert embedded.run("migrate").returncode == 0
    table.move_to(embedded.serve())
    assert table.play(2).audit()["ok"]


def test_an_older_verifier_asks_for_an_update_and_does_not_call_a_record_forged(api):
    table = Party(api).play(2)
    command = [*last_release_command(), "verify", "-"]
    document = record(table.host, table.id)
    done = subprocess.run(command, input=document, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "newer format 3" in done.stderr
