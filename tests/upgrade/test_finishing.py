"""What finishing the upgrade changes, and who does it."""

from datetime import UTC, datetime

import pytest

from domain.streams.server import UpgradeFinished
from projections.redis.keyspace import Keyspace
from service.store.rows.text_rows import TextRow
from service.store.schema.migrating import is_upgrade_finished, migrate
from service.store.schema.migrations import MIGRATIONS, Migration
from service.store.streams import Streams
from service.store.upgrade import UpgradeUnfinished
from tests.harness import Party, eventually
from tests.upgrade.unfinished import finish, opened, unfinished

FORMAT_2 = UpgradeFinished(stream="test:novelty", version=1, at=datetime(2027, 1, 1, tzinfo=UTC))


def is_finished(deployment):
    with opened(deployment) as database:
        return is_upgrade_finished(database)


def test_a_new_database_is_finished_at_once(deployment):
    assert "--finish" not in deployment.run("migrate").stdout
    assert is_finished(deployment)


def test_an_embedded_server_finishes_as_it_starts_and_other_commands_do_not(embedded):
    assert unfinished(embedded).run("token", "--role", "admin").returncode == 0
    assert not is_finished(embedded)
    embedded.serve()
    assert is_finished(embedded)


def test_an_unfinished_upgrade_is_no_pending_migration(cluster):
    assert Party(unfinished(cluster).serve(auto_migrate="off")).play(2).audit()["ok"]
    assert not is_finished(cluster)


def test_format_2_is_refused_with_advice_until_the_moment_of_finishing(cluster):
    server = unfinished(cluster).serve()
    commit, rows = server.app[Streams].commit, cluster.stored_rows()
    with pytest.raises(UpgradeUnfinished, match="fairtable migrate --finish"):
        server.call(commit([FORMAT_2], TextRow.salted("somebody", "Some words")))
    assert cluster.stored_rows() == rows
    finish(cluster)
    (stored,) = server.call(commit([FORMAT_2]))
    assert b'"format":2' in stored.state


def test_finishing_twice_logs_it_once(cluster):
    unfinished(cluster)
    assert "is now finished" in cluster.run("migrate", "--finish").stdout
    assert "was already finished" in cluster.run("migrate", "--finish").stdout
    assert cluster.sql("SELECT topic FROM stored_events") == [("server.upgrade-finished",)]


def test_a_replica_that_has_not_yet_read_the_event_moves_with_the_others(cluster, monkeypatch):
    one, other = unfinished(cluster).serve(), cluster.serve(worker=False)
    party = Party(one)

    async def never(key_format):
        pass

    monkeypatch.setattr(other.app[Keyspace], "use_format", never)
    with party.host.on(other).follow(party.id, afterVersion=1) as updates:
        next(updates)
        finish(cluster)
        eventually(lambda: one.app[Keyspace].format == 2)
        for version in (3, 4, 5):
            assert party.play().host.on(other).match(party.id)["version"] == version
            assert next(updates)["entry"]["version"] == version
    assert other.app[Keyspace].root == one.app[Keyspace].root


def test_a_migration_grants_its_tables_to_the_roles_that_may_append(cluster):
    name = cluster.database_url.rpartition("/")[2]
    writer, reader = f'"Writer of {name}"', f"reader_of_{name}"
    novelty = ("CREATE TABLE novelty (id serial)",)
    with opened(cluster) as database:
        migrate(database)
        for role, right in ((writer, "INSERT"), (reader, "SELECT")):
            cluster.sql(f"CREATE ROLE {role}")
            cluster.sql(f"GRANT {right} ON stored_events TO {role}")
        migrate(database, (*MIGRATIONS, Migration(len(MIGRATIONS) + 1, "", "1.0.0", novelty, ())))

    def rights(role):
        query = """SELECT has_table_privilege(?, 'novelty', 'UPDATE'),
            has_sequence_privilege(?, 'novelty_id_seq', 'USAGE'),
            has_table_privilege(?, 'stored_events', 'UPDATE')"""
        return cluster.sql(query, *[role.strip('"')] * 3)[0]

    assert (rights(writer), rights(reader)) == ((True, True, False), (False, False, False))
