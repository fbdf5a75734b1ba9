import pytest
from click.testing import CliRunner

from domain.values.errors import Refusal
from service.cli import main
from service.players.keys import EMBEDDED_KEY_FILE
from service.store import copying
from service.store.drivers.data_dir import sole_use
from tests.harness import Party

LOG = "SELECT {}, originator_id, originator_version, topic, state FROM stored_events ORDER BY 1"
NAME = "Zoë\\N 王 🦊 \\. ';--"


@pytest.fixture
def played(embedded):
    """A table in mid-match, and an open one, in a store whose server has stopped."""
    server = embedded.serve()
    table, lobby = Party(server, "wishes", 3).play(8), Party(server, present=1)
    table.newcomer, table.lobby = server.guest(NAME), lobby
    table.keys = server.http.get("/.well-known/jwks.json").json()
    server.stop()
    return table


def copy(embedded, cluster):
    arguments = ["copy-store", "--data-dir", str(embedded.settings["data_dir"])]
    return CliRunner().invoke(main, arguments, env={"FAIRTABLE_DATABASE_URL": cluster.database_url})


def failed_copy(embedded, cluster):
    result = copy(embedded, cluster)
    assert isinstance(result.exception, SystemExit), result.exception
    (line,) = result.output.splitlines()
    return line


def test_play_goes_on_in_postgres_with_the_same_tokens_codes_and_keys(played, embedded, cluster):
    result = copy(embedded, cluster)
    key = embedded.settings["data_dir"] / EMBEDDED_KEY_FILE
    assert result.exit_code == 0, result.output
    assert f"{key} in FAIRTABLE_SIGNING_KEY_FILE" in result.output
    assert cluster.sql(LOG.format("notification_id")) == embedded.sql(LOG.format("rowid"))
    for table in ("personal_texts", "uptime", "api_heartbeat"):
        rows = [sorted(store.sql(f"SELECT * FROM {table}")) for store in (cluster, embedded)]
        assert rows[0] == rows[1] != []

    server = cluster.serve(signing_key_file=key)
    assert server.http.get("/.well-known/jwks.json").json() == played.keys
    newcomer = played.newcomer.on(server)
    assert newcomer.ask("{ me { name } }")["me"]["name"] == NAME
    joined = newcomer.command("joinMatch", inviteCode=played.lobby.code)
    assert joined["match"]["matchId"] == played.lobby.id
    played.move_to(server)
    assert played.play(5).audit() == {"ok": True, "entriesChecked": 16, "findings": []}


def test_tokens_outlive_a_move_to_a_new_signing_key(played, embedded, cluster):
    assert copy(embedded, cluster).exit_code == 0
    played.move_to(cluster.serve())
    assert played.play().audit()["ok"]


def test_the_embedded_store_serves_after_a_copy_that_failed_and_not_after_one_that_worked(
    played, embedded, cluster
):
    embedded.sql("CREATE TABLE novelty (id integer)")
    failed_copy(embedded, cluster)
    embedded.serve().stop()
    embedded.sql("DROP TABLE novelty")
    assert copy(embedded, cluster).exit_code == 0
    assert "is not empty" in failed_copy(embedded, cluster)
    with pytest.raises(Refusal, match="was copied to Postgres"):
        embedded.serve()


def test_a_database_that_is_in_use_is_refused(played, embedded, cluster):
    cluster.serve().stop()
    before = cluster.stored_rows()
    assert "is not empty" in failed_copy(embedded, cluster)
    assert cluster.stored_rows() == before


def test_a_store_whose_server_runs_is_refused(played, embedded, cluster):
    with sole_use(embedded.settings["data_dir"]):
        assert "A Fairtable server is running" in failed_copy(embedded, cluster)


def test_a_folder_without_a_store_is_refused_and_not_created(embedded, cluster):
    assert "Can't find a store" in failed_copy(embedded, cluster)
    assert not embedded.settings["data_dir"].exists()


def test_a_table_that_postgres_lacks_is_not_left_behind_in_silence(played, embedded, cluster):
    embedded.sql("CREATE TABLE novelty (id integer)")
    assert 'relation "novelty" does not exist' in failed_copy(embedded, cluster)
    assert cluster.stored_rows() == [0, 0]


def test_a_broken_chain_copies_nothing(played, embedded, cluster):
    embedded.tamper("DELETE FROM stored_events WHERE originator_version = 5")
    assert "does not follow its predecessor" in failed_copy(embedded, cluster)
    assert cluster.stored_rows() == [0, 0]


def test_a_copy_that_reads_back_differently_is_undone(played, embedded, cluster, monkeypatch):
    claim = copying._claim

    def claim_and_spoil(target, table):
        claim(target, table)
        if table.name == "personal_texts":  # This type pads what it is given.
            target.execute("ALTER TABLE personal_texts ALTER words TYPE char(200)")

    with monkeypatch.context() as patched:
        patched.setattr(copying, "_claim", claim_and_spoil)
        assert "personal_texts reads back differently" in failed_copy(embedded, cluster)
    assert cluster.stored_rows() == [0, 0]
    assert copy(embedded, cluster).exit_code == 0
