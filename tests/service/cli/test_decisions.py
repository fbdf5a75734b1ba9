"""The file of decisions, and accounts after a restore."""

import pytest
from click.testing import CliRunner

from domain.streams.restores import RESTORES_STREAM
from service.cli import main
from tests.harness import Client, Deployment, refused
from tests.harness.issuer import AUDIENCE, Issuer
from tests.harness.wire import Clock
from tests.service.accounts.studio import me, mutate, new_secret, recover
from tests.service.cli.test_backup import back_up


def fairtable(deployment, *arguments, given=None):
    arguments = [*map(str, arguments)]
    environment = deployment.environment()
    return CliRunner().invoke(main, arguments, given, env=environment, catch_exceptions=False)


def ban(server, player, reason="Cheating"):
    mutate(server.with_role("admin"), "banPlayer", id=player.id, reason=reason)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "decisions.json"


@pytest.fixture
def cheat(embedded, file):
    """A player whose ban is in the file, and not in the restored store."""
    player = (server := embedded.serve(worker=False)).guest()
    restore = back_up(embedded)
    ban(server, player)
    server.stop()
    assert fairtable(embedded, "decisions", file).exit_code == 0
    restore()
    return player


def test_a_restored_store_replaces_the_file_only_once_it_has_been_replayed(embedded, file, cheat):
    saved = file.read_bytes()
    unasked = fairtable(embedded, "restored")
    assert (unasked.exit_code, "are undone" in unasked.stderr) == (2, True)
    assert not embedded.sql("SELECT 1 FROM stored_events WHERE originator_id = ?", RESTORES_STREAM)
    assert fairtable(embedded, "restored", "--without-decisions").exit_code == 0
    refusal = fairtable(embedded, "decisions", file)
    assert (refusal.exit_code, "gone back in time" in refusal.stderr) == (1, True)
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (saved, 0o600)
    for changed in (1, 0):
        done = fairtable(embedded, "restored", "--decisions", file)
        assert f"Accounts changed: {changed}." in done.stdout
    assert fairtable(embedded, "decisions", file).exit_code == 0
    assert file.read_bytes() != saved


def test_another_store_neither_replaces_the_file_nor_takes_it(file, cheat, tmp_path):
    saved = file.read_bytes()
    with Deployment(tmp_path / "other") as other:
        assert "no store" in fairtable(other, "decisions", file).stderr
        other.serve(worker=False).stop()
        for arguments in (["decisions", file], ["restored", "--decisions", file]):
            assert "another store's" in fairtable(other, *arguments).stderr
    assert file.read_bytes() == saved


def test_a_file_that_is_not_whole_changes_nothing(embedded, file, cheat):
    saved, before = file.read_bytes(), embedded.stored_rows()
    for content in (b"", saved[:-20], b"[]", b"\xff\xfe\0", saved.replace(b"player.", b"other.")):
        refusal = fairtable(embedded, "restored", "--decisions", "-", given=content)
        assert (refusal.exit_code > 0, "can't be read" in refusal.stderr) == (True, True)
    assert embedded.stored_rows() == before
    file.write_text("My shopping list")
    assert fairtable(embedded, "decisions", file).exit_code == 2
    assert file.read_text() == "My shopping list"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_decisions_go_through_pipes(embedded, file, cheat, encoding):
    content = file.read_text().replace("\n", "\r\n").encode(encoding)
    assert fairtable(embedded, "restored", "--decisions", "-", given=content).exit_code == 0
    assert "player.banned" in fairtable(embedded, "decisions", "-").stdout


def test_what_was_decided_since_the_restore_stands_but_for_a_thiefs_secret(embedded, file):
    server = embedded.serve(worker=False)
    admin, forgiven, robbed = server.with_role("admin"), server.guest(), server.guest()
    leaked, restore = new_secret(robbed), back_up(embedded)
    ban(server, forgiven)
    mutate(admin, "unbanPlayer", id=forgiven.id)
    hers = new_secret(robbed, leaked)
    server.stop()
    fairtable(embedded, "decisions", file)
    restore()

    ban(server := embedded.serve(worker=False), forgiven, "Cheating again")
    thief = recover(server, leaked)
    his = new_secret(thief, leaked)
    server.stop()
    assert fairtable(embedded, "restored", "--decisions", file).exit_code == 0

    server = embedded.serve(worker=False)
    with refused("FORBIDDEN"):
        me(forgiven.on(server))
    with refused("UNAUTHENTICATED"):
        me(thief.on(server))
    with refused("NOT_FOUND"):
        recover(server, his)
    assert me(recover(server, hers))["id"] == robbed.id


def test_a_file_that_is_older_than_the_backup_brings_no_old_secret_back(embedded, file):
    guest = (server := embedded.serve(worker=False)).guest()
    old = new_secret(guest)
    fairtable(embedded, "decisions", file)
    new = new_secret(guest, old)
    server.stop()
    assert fairtable(embedded, "restored", "--decisions", file).exit_code == 0
    server = embedded.serve(worker=False)
    assert recover(server, new).id == guest.id
    with refused("NOT_FOUND"):
        recover(server, old)


def test_a_link_is_put_back(embedded, file):
    issuer = Issuer(Clock())
    embedded.settings |= {"oidc_issuer": issuer.url, "oidc_audience": AUDIENCE, "guests": "on"}
    guest, token = (server := embedded.serve(worker=False)).guest(), issuer.token(sub="ada")
    restore = back_up(embedded)
    mutate(guest, "linkAccount", oidcToken=token)
    server.stop()
    fairtable(embedded, "decisions", file)
    restore()
    fairtable(embedded, "restored", "--decisions", file)
    assert me(Client(embedded.serve(worker=False), token))["id"] == guest.id
    issuer.stop()


@pytest.mark.parametrize("ending", ["sign-out everywhere", "new secret"])
def test_a_token_from_after_the_backup_ends_with_the_others(embedded, ending):
    guest = (server := embedded.serve(worker=False)).guest()
    secret, restore = new_secret(guest), back_up(embedded)
    for name in ("Ada", "Adda", "Addy"):
        mutate(guest, "renameMe", name=name)
    lost_phone = recover(server, secret)
    server.stop()
    restore()

    server = embedded.serve(worker=False)
    assert me(lost_phone.on(server))["id"] == guest.id
    if ending == "new secret":
        secret = new_secret(guest.on(server), secret)
    else:
        mutate(guest.on(server), "signOut", "", everywhere=True)
    with refused("UNAUTHENTICATED"):
        me(lost_phone.on(server))
    assert me(recover(server, secret))["id"] == guest.id
