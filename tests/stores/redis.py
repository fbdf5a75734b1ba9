"""A real Redis."""

import socket
import time
from contextlib import suppress
from typing import Any

import redis

from tests.stores.container import Container, docker_answers
from tests.stores.process import LocalProcess
from tests.stores.programs import program
from tests.stores.server import START_SECONDS, Server

IMAGE = "redis:8-alpine"


class Redis(Server):
    """Takes a snapshot at `stop()`, SAVE and FLUSHALL. After `kill()` it starts from the last."""

    def __init__(self, *flags: str) -> None:
        super().__init__()
        self._flags = flags
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def command(self, *command: object) -> Any:
        with redis.Redis.from_url(self.url, protocol=2, socket_timeout=60) as client:
            return client.execute_command(*command)

    def follow(self, primary: "Redis") -> None:
        """Become its replica, and return once in step."""
        self.command("REPLICAOF", primary.peer_address, primary.port)
        deadline = time.monotonic() + START_SECONDS
        while b"connected" not in self.command("ROLE"):
            assert time.monotonic() < deadline, self.log()[-4000:]
            time.sleep(0.02)

    def fail_over_to(self, replica: "Redis") -> None:
        """Swap roles with a replica. Clients stay connected to this one, now read-only."""
        replica.command("REPLICAOF", "NO", "ONE")
        self.command("REPLICAOF", replica.peer_address, replica.port)

    def _create(self) -> LocalProcess | Container:
        flags = ["--port", str(self.port), "--save", "86400", "1", "--databases", "256"]
        flags += ["--repl-diskless-sync-delay", "0", *self._flags]
        if docker_answers():
            return Container(IMAGE, ["redis-server", *flags], self.port)
        return LocalProcess(
            [program("redis-server", "redis-server"), *flags, "--bind", "127.0.0.1"],
            environment={"LC_ALL": "C"},
        )

    def _answers(self) -> bool:
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 2) as client:
            client.sendall(b"PING\r\n")
            return client.recv(64).startswith(b"+PONG")
        return False
