"""A deployment for a long run, which can't afford a second of imports for each new process.

Its processes fork from one that has only imported the service. Each then starts up as usual.
"""

import multiprocessing
import re
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from subprocess import CompletedProcess

import httpx
import psycopg

from tests.faults import looping, program
from tests.harness import Deployment, eventually
from tests.harness.client import Endpoint
from tests.harness.scraping import exposition
from tests.stores import free_port
from tests.stores.reaper import reap_later

_FORKING = multiprocessing.get_context("forkserver")
_FORKING.set_forkserver_preload(["tests.faults.imported"])
_STARTING = (
    threading.Lock()
)  # Starting a process polls the others, which is not safe across threads.


class ForkingDeployment(Deployment):
    def __init__(self, folder, postgres, redis):
        super().__init__(folder, postgres, redis)
        looping.package_in(folder)
        self._kept = None
        self._held.callback(lambda: self._kept and self._kept.close())

    def spawn(self, *arguments, **settings):
        server = _ForkedServer(arguments, self.environment(**settings), self.folder)
        self._held.callback(server.kill)
        return server.start()

    def run(self, *arguments):
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            outputs = [Path(folder, name) for name in ("stdout", "stderr")]
            process = _fork(arguments, self.environment(), self.folder, outputs)
            process.join(120)
            process.kill()
            return CompletedProcess(arguments, process.exitcode, *map(Path.read_text, outputs))

    def sql(self, statement, *parameters):
        """On one connection until a fault ends it, since the checks ask many times a second."""

        def execute():
            cursor = self._kept.execute(statement.replace("?", "%s"), parameters)
            return cursor.fetchall() if cursor.description else []

        if self._kept:
            with suppress(psycopg.OperationalError):
                return execute()
            self._kept.close()
        self._kept = self.connect(autocommit=True)
        return execute()


class _ForkedServer(Endpoint):
    def __init__(self, arguments, environment, folder):
        self.port = free_port()
        super().__init__(f"http://127.0.0.1:{self.port}")
        self._log = folder / f"server-{self.port}.log"
        self._log.touch()
        self.environment = environment | {"FAIRTABLE_METRICS_PORT": str(free_port())}
        command = [*arguments, "--port", str(self.port)]
        self._recipe = command, self.environment, folder, [self._log] * 2

    def start(self):
        """Also starts it again, on the same port, after `stop` or `kill`."""
        self.process = _fork(*self._recipe)
        eventually(self._is_ready, seconds=180)
        return self

    def output(self):
        return self._log.read_text()

    def gauge(self, name):
        """None until it is first set. The name includes any labels."""
        found = re.search(rf"^{re.escape(name)} (.+)$", exposition(self), re.M)
        return found and float(found[1])

    def stop(self):
        self.process.terminate()
        self.process.join(60)
        return self.process.exitcode

    def kill(self):
        self.process.kill()
        self.process.join()

    def _is_ready(self):
        if self.process.exitcode is not None:
            raise RuntimeError(f"The server exited:\n{self.output()}")
        with suppress(httpx.TransportError):
            return self.http.get("/readyz").is_success
        return False


def _fork(*recipe):
    process = _FORKING.Process(target=program.run, args=recipe)
    with _STARTING:
        process.start()
    reap_later(process.pid)
    return process
