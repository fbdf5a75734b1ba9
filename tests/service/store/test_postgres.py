"""The service on Postgres as operators set it up."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from service.settings import Settings, read_settings
from service.store.drivers.opening import open_database
from service.store.schema.migrating import migrate
from tests import ROOT
from tests.harness import ApiError, Party, eventually, refused
from tests.stores import PgBouncer

MANUAL = ROOT / "docs" / "operations.md"


def test_replicas_migrate_and_play_behind_pgbouncer_in_transaction_mode(cluster):
    with PgBouncer(cluster.postgres) as bouncer, ThreadPoolExecutor() as pool:
        url = bouncer.url_for(cluster.database_url)
        replicas = list(pool.map(lambda _: cluster.serve(database_url=url), range(2)))

        def play(game):
            table = Party(replicas[0], game, 3)
            for move in range(20):  # Often enough that a driver would prepare its statements.
                table.move_to(replicas[move % 2])
                table.play()
            return table

        for table in list(pool.map(play, ["friends-forever", "wishes", "glamour"])):
            assert table.audit() == {"ok": True, "entriesChecked": 23, "findings": []}
            listed = table.host.ask("{ myMatches { nodes { matchId } } }")["myMatches"]["nodes"]
            assert listed == [{"matchId": table.id}]
        for replica in replicas:
            replica.stop()


def test_the_documented_grants_are_enough(cluster, caplog):
    with closing(open_database(read_settings(cluster.environment()))) as database:
        migrate(database)
    cluster.sql("CREATE ROLE fairtable_service LOGIN")
    for grant in re.findall(
        r"^(?:GRANT|REVOKE) .*;$", MANUAL.read_text(encoding="utf-8"), re.MULTILINE
    ):
        cluster.sql(grant)
    server = cluster.serve(
        database_url=cluster.database_url.replace("postgres@", "fairtable_service@")
    )
    table = Party(server, "wishes", 3).play(6)
    assert table.audit()["ok"]
    assert (
        cluster.run(
            "erase", table.host.id, database_url=server.app[Settings].database_url
        ).returncode
        == 0
    )
    assert "InsufficientPrivilege" not in caplog.text


def test_connections_to_a_demoted_primary_are_given_up(cluster, caplog, monkeypatch):
    # Otherwise a job that is cut off in mid-query would keep the next causes out of the log.
    monkeypatch.setattr("service.store.database._REPORT_SECONDS", 0)
    server = cluster.serve()
    table, name = Party(server), cluster.database_url.rpartition("/")[2]
    move = table.choose(table.mover) | {"commandId": "once"}
    with cluster._connection() as execute:
        execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        execute(
            "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        with refused("UNAVAILABLE"):
            table.mover.command("play", **move)
        # As a failover does: new connections can write, and the old ones still can't.
        execute(f"ALTER DATABASE {name} RESET default_transaction_read_only")

    def played():
        try:
            return table.mover.command("play", **move)
        except ApiError as error:
            assert error.code == "UNAVAILABLE"

    assert eventually(played)["entry"]["version"] == 3
    assert "ReadOnlySqlTransaction (25006)" in caplog.text
