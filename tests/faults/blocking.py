"""Ways in which a Postgres that still answers queries takes no commits, each for a block."""

from contextlib import contextmanager

_OTHERS = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
# Only rows that go into the log fail, as when its file can't grow. Updates in place go through.
_NO_SPACE = """
    CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
    CREATE TRIGGER no_space BEFORE INSERT ON stored_events FOR EACH ROW EXECUTE FUNCTION no_space()
"""


def backends(deployment, condition="true"):
    return [pid for (pid,) in deployment.sql(f"SELECT pid {_OTHERS} AND {condition}")]


@contextmanager
def log_locked(deployment, mode="SHARE"):
    with deployment.connect() as connection:
        connection.execute(f"LOCK TABLE stored_events IN {mode} MODE")
        yield


@contextmanager
def disk_full(deployment):
    with deployment.connect(autocommit=True) as connection:
        connection.execute(_NO_SPACE)
        try:
            yield
        finally:
            connection.execute("DROP FUNCTION no_space CASCADE")


@contextmanager
def read_only(deployment):
    with deployment.connect(autocommit=True) as connection:
        database = f"ALTER DATABASE {connection.info.dbname}"
        connection.execute(f"{database} SET default_transaction_read_only = on")
        connection.execute(f"SELECT pg_terminate_backend(pid) {_OTHERS}")
        try:
            yield
        finally:
            connection.execute(f"{database} RESET default_transaction_read_only")


@contextmanager
def standby_lost(standby):
    standby.freeze()
    try:
        yield
    finally:
        standby.thaw()
