from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from domain.values.errors import Refusal
from service.settings import read_settings
from service.store.drivers.opening import open_database
from service.store.schema.migrating import RELEASE, migrate, pending_migrations
from service.store.schema.migrations import MIGRATIONS, Migration
from tests.harness import Party

NEXT = MIGRATIONS[-1].number + 1


def opened(deployment):
    return closing(open_database(read_settings(deployment.environment())))


def later_schema(oldest_release, *statements):
    statements = ("CREATE TABLE novelty (id integer)", *statements)
    return (*MIGRATIONS, Migration(NEXT, "a novelty", oldest_release, statements, statements))


def race(deployment, migrations):
    with ExitStack() as held, ThreadPoolExecutor(6) as pool:
        databases = [held.enter_context(opened(deployment)) for _ in range(6)]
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
    with opened(deployment) as database:
        migrate(database)
        with pytest.raises(Refusal, match="Can't migrate the database"):
            migrate(database, later_schema(RELEASE, "SELECT * FROM nowhere"))
        assert [migration.number for migration in migrate(database, later_schema(RELEASE))] == [
            NEXT
        ]


def test_this_release_runs_on_a_newer_schema_that_allows_it(deployment):
    with opened(deployment) as database:
        migrate(database, later_schema(RELEASE))
        assert pending_migrations(database) == []
    assert Party(deployment.serve()).play(2).audit()["ok"]


def test_this_release_refuses_a_schema_that_needs_a_later_one(deployment):
    with opened(deployment) as database:
        migrate(database, later_schema("100.2.0"))
    with pytest.raises(Refusal, match=rf"migration {NEXT}, which needs Fairtable 100\.2\.0"):
        deployment.serve()
