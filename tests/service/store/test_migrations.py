from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from domain.values.errors import Refusal
from service.store.schema.migrating import RELEASE, migrate, pending_migrations
from service.store.schema.migrations import MIGRATIONS, Migration
from tests.harness import Party

NEXT = MIGRATIONS[-1].number + 1


def later_schema(oldest_release, *statements):
    statements = ("CREATE TABLE novelty (id integer)", *statements)
    return (*MIGRATIONS, Migration(NEXT, "a novelty", oldest_release, statements, statements))


def race(deployment, migrations):
    with ExitStack() as held, ThreadPoolExecutor(6) as pool:
        databases = [held.enter_context(deployment.opened()) for _ in range(6)]
        return sorted(map(len, pool.map(lambda one: migrate(one, migrations), databases)))


def test_migrations_are_numbered_in_order():
    assert [migration.number for migration in MIGRATIONS] == [*range(1, NEXT)]


def test_of_racing_replicas_one_does_the_work(deployment):
    assert race(deployment, MIGRATIONS) == [0] * 5 + [len(MIGRATIONS)]
    assert race(deployment, later_schema(RELEASE)) == [0] * 5 + [1]


def test_a_databases_own_defaults_change_nothing(cluster):
    name = cluster.database_url.rpartition("/")[2]
    cluster.sql(f"ALTER DATABASE {name} SET default_transaction_isolation = 'repeatable read'")
    cluster.sql("CREATE SCHEMA postgres")  # A schema named after the role comes first.
    assert race(cluster, MIGRATIONS) == [0] * 5 + [len(MIGRATIONS)]
    assert Party(cluster.serve()).play(3).audit()["ok"]


def test_a_migration_that_fails_leaves_nothing_behind(deployment):
    with deployment.opened() as database:
        migrate(database)
        with pytest.raises(Refusal, match="Can't migrate the database"):
            migrate(database, later_schema(RELEASE, "SELECT * FROM nowhere"))
        assert [migration.number for migration in migrate(database, later_schema(RELEASE))] == [
            NEXT
        ]


def test_this_release_runs_on_a_newer_schema_that_allows_it(deployment):
    with deployment.opened() as database:
        migrate(database, later_schema(RELEASE))
        assert pending_migrations(database) == []
    assert Party(deployment.serve()).play(2).audit()["ok"]


def test_this_release_refuses_a_schema_that_needs_a_later_one(deployment):
    with deployment.opened() as database:
        migrate(database, later_schema("100.2.0"))
    with pytest.raises(Refusal, match=rf"migration {NEXT}, which needs Fairtable 100\.2\.0"):
        deployment.serve()


def test_a_migration_grants_its_tables_to_the_roles_that_may_append(cluster):
    name = cluster.database_url.rpartition("/")[2]
    writer, reader = f'"Writer of {name}"', f"reader_of_{name}"
    novelty = ("CREATE TABLE novelty (id serial)",)
    with cluster.opened() as database:
        migrate(database)
        for role, right in ((writer, "INSERT"), (reader, "SELECT")):
            cluster.sql(f"CREATE ROLE {role}")
            cluster.sql(f"GRANT {right} ON stored_events TO {role}")
        migrate(database, (*MIGRATIONS, Migration(NEXT, "", RELEASE, novelty, ())))

    def rights(role):
        query = """SELECT has_table_privilege(?, 'novelty', 'UPDATE'),
            has_sequence_privilege(?, 'novelty_id_seq', 'USAGE'),
            has_table_privilege(?, 'stored_events', 'UPDATE')"""
        return cluster.sql(query, *[role.strip('"')] * 3)[0]

    assert (rights(writer), rights(reader)) == ((True, True, False), (False, False, False))


def test_only_the_ledger_is_left_in_public(cluster):
    with cluster.opened() as database:
        migrate(database, later_schema(RELEASE))
    public = "'public'::regnamespace"
    tables = cluster.sql(f"SELECT relname FROM pg_class WHERE relnamespace = {public}")
    assert sorted(tables) == [("schema_migrations",), ("schema_migrations_pkey",)]
    assert cluster.sql(f"SELECT proname FROM pg_proc WHERE pronamespace = {public}") == []


@pytest.mark.parametrize("before", [0, 7], ids=["new", "upgraded"])
def test_default_privileges_let_no_other_role_read_the_seeds(cluster, before):
    name = cluster.database_url.rpartition("/")[2]
    anon, analyst, service = (f"{role}_of_{name}" for role in ("anon", "analyst", "service"))
    for role in (anon, analyst, service):
        cluster.sql(f"CREATE ROLE {role} LOGIN")
    for grant in (
        f"IN SCHEMA public GRANT ALL ON TABLES TO {anon}, {service}",
        f"GRANT SELECT ON TABLES TO {analyst}, PUBLIC",
        f"GRANT USAGE ON SCHEMAS TO {analyst}, PUBLIC",
    ):
        cluster.sql(f"ALTER DEFAULT PRIVILEGES {grant}")
    with cluster.opened() as database:
        if before:
            migrate(database, MIGRATIONS[:before])
            cluster.sql(f"REVOKE UPDATE, DELETE ON stored_events FROM {service}")
        migrate(database)

    def rights(role):
        query = """SELECT has_schema_privilege(?, 'fairtable_v3', 'USAGE'),
            has_table_privilege(?, 'stored_events', 'SELECT'),
            has_table_privilege(?, 'schema_migrations', 'SELECT')"""
        return set(cluster.sql(query, role, role, role)[0])

    assert (rights(anon), rights(analyst), rights(service)) == ({False}, {False}, {bool(before)})
