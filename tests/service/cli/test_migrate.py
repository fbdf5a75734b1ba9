"""What `migrate` says, which in a cluster is all that the operator sees of it."""

import json

import psycopg
from psycopg import sql

from tests.harness import eventually
from tests.stores import Postgres, free_port
from tests.stores.postgres import accepts_connections


def messages(printed):
    return [json.loads(line)["message"] for line in printed.splitlines()]


def test_it_logs_in_the_chosen_format(embedded):
    done = embedded.run("migrate", log_format="json", log_level="info")
    first, *_, last = messages(done.stdout + done.stderr)
    assert first.startswith("Applied migration 1: ")
    assert last == "The schema is up to date."


def test_it_says_why_it_waits_before_it_gives_up(cluster):
    url = f"postgresql://me:hunter2@127.0.0.1:{free_port()}/db"
    done = cluster.run("migrate", "--wait", 1.5, database_url=url, log_format="json")
    waiting, failure = messages(done.stderr)
    assert waiting.startswith("Waiting for Postgres: ") and "refused" in waiting
    assert failure.startswith("Can't reach Postgres: ")
    assert (done.returncode, "hunter2" in done.stderr) == (1, False)


def test_it_does_not_wait_for_a_refused_password(cluster):
    with Postgres(durable=False) as own, psycopg.connect(own.url, autocommit=True) as admin:
        ((rules,),) = admin.execute("SHOW hba_file")
        admin.execute(sql.SQL("COPY (SELECT 'host all all all scram-sha-256') TO {}").format(rules))
        admin.execute("SELECT pg_reload_conf()")
        eventually(lambda: not accepts_connections(own.url))
        for user in ("postgres:hunter2@", "postgres@"):
            url = own.url.replace("postgres@", user)
            done = cluster.run("migrate", "--wait", 3600, database_url=url, log_format="json")
            (failure,) = messages(done.stderr)
            assert failure.startswith("Postgres refused the password: ")
            assert (done.returncode, "hunter2" in failure) == (1, False)
