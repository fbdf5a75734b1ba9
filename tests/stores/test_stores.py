import socket
import subprocess
import sys
import time
from contextlib import suppress

import psycopg
import pytest
import redis

from tests import ROOT
from tests.stores import PgBouncer, Postgres, Redis, free_port
from tests.stores.cache import fetched_once


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


def query(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


@pytest.mark.parametrize("fault", ["stop", "kill"])
def test_postgres_comes_back_with_its_data(postgres, fault):
    url = postgres.new_database()
    query(url, "CREATE TABLE kept AS SELECT 7")
    getattr(postgres, fault)()
    with pytest.raises(psycopg.OperationalError):
        query(url, "SELECT 1")
    postgres.start()
    assert query(url, "TABLE kept") == [(7,)]


def test_a_frozen_postgres_is_silent_on_connections_that_were_open(postgres):
    with psycopg.connect(postgres.url) as connection:
        postgres.freeze()
        connection.pgconn.send_query(b"SELECT 1")
        time.sleep(0.2)
        connection.pgconn.consume_input()
        silent = connection.pgconn.is_busy()
        postgres.thaw()
        assert silent
        assert connection.pgconn.get_result().get_value(0, 0) == b"1"
        connection.close()


def test_a_restore_takes_a_database_back_to_its_dump(postgres):
    url = postgres.new_database()
    query(url, "CREATE TABLE kept AS SELECT 7")
    dump = postgres.dump(url)
    query(url, "INSERT INTO kept VALUES (8)")
    postgres.restore(url, dump)
    assert query(url, "TABLE kept") == [(7,)]


def test_pgbouncer_shares_one_backend_between_transactions(postgres):
    with PgBouncer(postgres) as pool:
        url = pool.url_for(postgres.new_database())
        with psycopg.connect(url, autocommit=True) as first:
            backend = first.execute("SELECT pg_backend_pid()").fetchall()
            assert query(url, "SELECT pg_backend_pid()") == backend


def test_redis_keeps_its_data_when_stopped_and_only_its_snapshot_when_killed():
    with Redis() as server:
        redis.Redis.from_url(server.url).set("saved", 1)
        server.stop()
        server.start()
        redis.Redis.from_url(server.url).set("lost", 1)
        server.kill()
        server.start()
        assert redis.Redis.from_url(server.url).keys() == [b"saved"]


def test_a_frozen_server_dies_with_a_test_process_that_is_killed():
    script = (
        "import os; from tests.stores import Redis\n"
        "server = Redis().__enter__(); server.freeze()\n"
        "print(server.port, flush=True); os.kill(os.getpid(), 9)"
    )
    port = int(
        subprocess.run([sys.executable, "-c", script], cwd=ROOT, stdout=subprocess.PIPE).stdout
    )
    deadline = time.monotonic() + 60
    with pytest.raises(ConnectionRefusedError):
        while time.monotonic() < deadline:
            with suppress(ConnectionResetError, TimeoutError):
                socket.create_connection(("127.0.0.1", port), 1).close()
            time.sleep(0.2)


def test_a_port_is_given_out_once_though_nobody_listens_on_it(monkeypatch):
    taken, other = free_port(), 0  # Port 0 can always be bound.
    monkeypatch.setattr("random.SystemRandom.sample", lambda *_: [taken, other])
    assert free_port() == other


def test_a_fetch_that_was_cut_short_starts_again_and_a_finished_one_does_not(monkeypatch, tmp_path):
    def cut_short(folder):
        (folder / "half").touch()
        raise ConnectionError

    monkeypatch.setenv("TEST_TOOLS_CACHE", str(tmp_path))
    with pytest.raises(ConnectionError):
        fetched_once("tool", cut_short)
    fetched_once("tool", lambda folder: (folder / "whole").touch())
    assert [path.name for path in fetched_once("tool", cut_short).glob("[a-z]*")] == ["whole"]
