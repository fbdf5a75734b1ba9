"""A real Postgres."""

import shlex
import signal
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import psycopg
from psycopg import sql

from tests.stores.container import Container, docker_answers
from tests.stores.process import LocalProcess
from tests.stores.programs import program
from tests.stores.server import Server

IMAGE = "postgres:18-alpine"
NOT_DURABLE = ["fsync=off", "synchronous_commit=off", "full_page_writes=off"]


class Postgres(Server):
    """Trusts every role on loopback. `durable=False` is faster, and may lose commits if killed."""

    def __init__(self, *, durable: bool = True) -> None:
        super().__init__()
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        self._durable = durable

    def new_database(self) -> str:
        """The URL of a new, empty database."""
        url = urlsplit(self.url)._replace(path=f"/test_{uuid.uuid4().hex[:12]}").geturl()
        self._on_database("CREATE DATABASE {}", url)
        return url

    def drop_database(self, url: str) -> None:
        self._on_database("DROP DATABASE IF EXISTS {} WITH (FORCE)", url)

    def dump(self, url: str) -> bytes:
        """The database as plain SQL, from pg_dump."""
        return self._host.run("pg_dump", "--dbname", url)

    def restore(self, url: str, dump: bytes) -> None:
        """Replace the database with a dump. Its clients are cut off, and see it only when whole."""
        restored = self.new_database()
        self._host.run("psql", "-X", "-v", "ON_ERROR_STOP=1", "--dbname", restored, stdin=dump)
        self.drop_database(url)
        self._on_database("ALTER DATABASE {} RENAME TO {}", restored, url)

    @contextmanager
    def standby(self) -> Iterator["Postgres"]:
        """A running copy that streams from this one, under the name `standby`."""
        if isinstance(self._host, Container):  # The image trusts replicas on loopback only.
            self._host.run(
                "sh", "-c", 'echo "host replication all all trust" >>$PGDATA/pg_hba.conf'
            )
            self.require_standby(False)
        with _Standby(self) as standby:
            yield standby

    def require_standby(self, is_required: bool = True) -> None:
        """Whether commits wait for it."""
        with psycopg.connect(self.url, autocommit=True) as connection:
            names = "standby" if is_required else ""
            connection.execute(f"ALTER SYSTEM SET synchronous_standby_names = '{names}'")
            connection.execute("SELECT pg_reload_conf()")

    def _on_database(self, statement: str, *urls: str) -> None:
        names = [sql.Identifier(urlsplit(url).path[1:]) for url in urls]
        with psycopg.connect(self.url, autocommit=True, connect_timeout=10) as connection:
            connection.execute(sql.SQL(statement).format(*names))

    def _create(self) -> LocalProcess | Container:
        settings = [f"port={self.port}", "max_connections=300"]
        settings += [] if self._durable else NOT_DURABLE
        flags = [f"--{setting}" for setting in settings]
        if docker_answers():
            environment = {"POSTGRES_HOST_AUTH_METHOD": "trust", "PGPORT": str(self.port)}
            return Container(IMAGE, self._in_container(flags), self.port, environment)
        flags += ["--listen_addresses=127.0.0.1", "--unix_socket_directories="]
        # Unlike the default kind, these segments lie in the data folder, and go with it.
        flags += ["--dynamic_shared_memory_type=mmap"]
        process = LocalProcess(
            [program("postgres", "postgresql"), "-D", "data", *flags],
            stop_signal=signal.SIGINT,  # SIGTERM would wait for every client to leave.
            refuses_root=True,
            environment={"LC_ALL": "C"},
        )
        process.run(*self._making_data(), "-D", "data")
        return process

    def _making_data(self) -> list[str]:
        return ["initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "-N"]

    def _in_container(self, flags: list[str]) -> list[str]:
        return ["postgres", *flags]

    def __exit__(self, *_: object) -> None:
        self.stop()  # A killed Postgres leaves a System V memory segment behind.
        super().__exit__()

    def _answers(self) -> bool:
        return accepts_connections(self.url)


class _Standby(Postgres):
    def __init__(self, primary: Postgres) -> None:
        super().__init__(durable=False)
        self._primary = primary

    def _making_data(self) -> list[str]:
        host, port = self._primary.peer_address, self._primary.port
        source = f"postgresql://postgres@{host}:{port}/postgres?application_name=standby"
        return ["pg_basebackup", "-d", source, "-R", "-N", "--checkpoint=fast"]

    def _in_container(self, flags: list[str]) -> list[str]:
        copy = f"test -s $PGDATA/PG_VERSION || {shlex.join(self._making_data())} -D $PGDATA"
        own = "chown -R postgres /var/lib/postgresql"
        return [
            "sh",
            "-c",
            f"{copy}; {own}; exec docker-entrypoint.sh postgres {shlex.join(flags)}",
        ]


def accepts_connections(url: str) -> bool:
    with suppress(psycopg.OperationalError), psycopg.connect(url, connect_timeout=2):
        return True
    return False
