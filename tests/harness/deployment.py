"""One installation of the service: its stores, its key, and any number of servers."""

import asyncio
import os
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager

import httpx
import psycopg

from domain.values.signing import SigningKey
from projections.lists.store import ListStore
from service.matches.rewinds import Rewinds
from service.players.auth.caller import Role
from service.players.known import KnownPlayers
from service.server.http_server import listen, run, url_of
from service.server.serving import serving
from service.settings import read_settings
from service.store.database import SCHEMA
from service.store.drivers.opening import open_database
from service.store.drivers.sqlite import FILE_NAME
from service.usecases.players.signing_in import SigningIn
from tests.harness.client import Client, Endpoint
from tests.harness.matches import eventually
from tests.stores import free_port
from tests.stores.reaper import reap_later

FAIRTABLE = [sys.executable, "-m", "service.cli"]
_WAIT_FOR_A_BUSY_WORKER_SECONDS = 20


class Deployment:
    """Embedded without stores. Keyword arguments are settings: `bot_delay=0`."""

    def __init__(self, folder, postgres=None, redis=None, **settings):
        self.folder, self.postgres, self.redis = folder, postgres, redis
        self.settings = {"rate_limits": "off", "bot_delay": 0, **settings}
        self._held = ExitStack()
        self._servers = []
        if postgres is None:
            self.database_url = None
            self.settings["data_dir"] = folder / "data"
        else:
            self.database_url = postgres.new_database()
            self._held.callback(postgres.drop_database, self.database_url)
            key = folder / "key.pem"
            key.write_text(SigningKey.generate().to_pem())
            stores = {"database_url": self.database_url, "redis_url": redis.url}
            self.settings |= {**stores, "signing_key_file": key}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._held.close()

    def environment(self, **settings):
        chosen = self.settings | settings
        return {f"FAIRTABLE_{name.upper()}": str(value) for name, value in chosen.items()}

    def serve(self, *, worker=True, wiring=None, **settings):
        """A server in this process, which starts in a moment. `wiring` goes to `bootstrap`.

        Its clocks have no grace, unless a test asks for one.
        """
        settings = {"clock_grace_seconds": 0} | self.settings | settings
        server = ThreadServer(read_settings(self.environment(**settings)), worker, wiring or {})
        self._held.callback(server.stop)
        self._servers.append(server)
        return server

    def spawn(self, *arguments, port=None, program=FAIRTABLE, **settings):
        """`fairtable serve`, or the given subcommand, as a process that can be killed."""
        environment = _without_settings() | self.environment(**settings)
        command = [*program, *(arguments or ["serve"])]
        server = ProcessServer(command, port or free_port(), environment, self.folder)
        self._held.callback(server.kill)
        return server.start()

    def run(self, *arguments, program=FAIRTABLE, seconds=120, **settings):
        """Runs a `fairtable` subcommand to its end."""
        environment = _without_settings() | self.environment(**settings)
        command = [*program, *map(str, arguments)]
        return subprocess.run(
            command, env=environment, capture_output=True, text=True, timeout=seconds
        )

    def sql(self, statement, *parameters):
        """One statement, with `?` for each parameter."""
        with self._connection() as execute:
            return execute(statement, parameters)

    def tamper(self, statement, *parameters):
        """The same, past the log's triggers, as someone who owns the database could.

        This process's servers no longer watch for a rewind. At a moment of its own choosing, that
        watch would take a changed event for one, and drop what Redis holds.
        """
        for server in self._servers:
            server.app[Rewinds]._streams = _NeverRewound()
        with self._connection() as execute:
            if self.postgres is not None:
                execute("SET session_replication_role = replica")
                return execute(statement, parameters)
            triggers = execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
            for name, _ in triggers:
                execute(f"DROP TRIGGER {name}")
            rows = execute(statement, parameters)
            for _, definition in triggers:
                execute(definition)
            return rows

    def connect(self, **options):
        """A connection to Postgres that finds the tables without their schema's name."""
        path = f"-c search_path=public,{SCHEMA}"
        return psycopg.connect(self.database_url, options=path, **options)

    def opened(self):
        """The service's own `Database`, for a `with` block."""
        return closing(open_database(read_settings(self.environment())))

    def stored_rows(self):
        tables = ("stored_events", "personal_texts")
        return [self.sql(f"SELECT count(*) FROM {table}")[0][0] for table in tables]

    @contextmanager
    def _connection(self):
        if self.postgres is None:
            path = self.settings["data_dir"] / FILE_NAME
            connection, marker = sqlite3.connect(path, isolation_level=None), "?"
        else:
            connection, marker = self.connect(autocommit=True), "%s"

        def execute(statement, parameters=()):
            cursor = connection.execute(statement.replace("?", marker), parameters)
            return cursor.fetchall() if cursor.description else []

        with closing(connection):
            yield execute


def _without_settings():
    """Without cached bytecode, every process would spend seconds compiling its libraries."""
    dropped = ("FAIRTABLE_", "PYTHONDONTWRITEBYTECODE")
    return {name: text for name, text in os.environ.items() if not name.startswith(dropped)}


class _NeverRewound:
    async def log_holds(self, _mark):
        return True

    async def disown_redis(self, _generation):
        """Only a look that was already under way gets here."""


class ThreadServer(Endpoint):
    def __init__(self, settings, worker, wiring):
        listener = listen("127.0.0.1", 0)
        super().__init__(url_of(listener))
        started = Future()

        async def serve():
            try:
                async with serving(settings, worker=worker, **wiring) as (self.app, self._server):
                    self._loop = asyncio.get_running_loop()
                    started.set_result(None)
                    await self._server.serve([listener])
            except Exception as error:
                if started.done():
                    raise
                listener.close()
                started.set_exception(error)

        self._thread = threading.Thread(target=lambda: run(serve()), daemon=True)
        self._thread.start()
        started.result(60)
        if worker:
            self.app[ListStore].wait_seconds = _WAIT_FOR_A_BUSY_WORKER_SECONDS

    def in_step(self):
        """Makes this replica answer a request only once it has caught up with the others.

        Otherwise a request can overtake the signal that its player has changed.
        """
        known = self.app[KnownPlayers]
        self.http.event_hooks["request"].append(lambda _: self.call(known._check()))
        self.app[ListStore].wait_seconds = _WAIT_FOR_A_BUSY_WORKER_SECONDS
        return self

    def begin(self, coroutine):
        """Starts a coroutine on the server's own loop, where `self.app` may be used."""
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    def call(self, coroutine):
        return self.begin(coroutine).result(60)

    def with_role(self, *roles, player=None, groups=()):
        """A client signed in as a referee, an admin or a service."""
        granted = self.call(
            self.app[SigningIn].grant_token(
                [Role(role) for role in roles], player, "Official", groups
            )
        )
        return Client(self, granted.token, granted.player.id)

    def stop(self):
        self.http.close()
        self._server.should_exit = True
        self._thread.join(60)


class ProcessServer(Endpoint):
    def __init__(self, command, port, environment, folder):
        super().__init__(f"http://127.0.0.1:{port}")
        self.port, self.environment = port, environment
        self._command = [*command, "--port", str(port)]
        self._log = folder / f"server-{port}.log"

    def start(self):
        """Also starts it again, on the same port, after `stop` or `kill`."""
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command, env=self.environment, stdout=log, stderr=log
            )
        reap_later(self.process.pid)
        eventually(self._is_ready, seconds=180)
        return self

    def output(self):
        return self._log.read_text()

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _is_ready(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"The server exited:\n{self.output()}")
        try:
            return self.http.get("/readyz").is_success
        except httpx.TransportError:
            return False
