"""What a test can do to any server: start it, stop it, kill it, freeze it."""

import time
from abc import ABC, abstractmethod
from typing import Self

from tests.stores.container import Container
from tests.stores.ports import free_port
from tests.stores.process import LocalProcess

START_SECONDS = 90


class Server(ABC):
    """Runs from `with` to the end of the block, on 127.0.0.1 at `port`."""

    def __init__(self) -> None:
        self.port = free_port()

    @abstractmethod
    def _create(self) -> LocalProcess | Container: ...

    @abstractmethod
    def _answers(self) -> bool: ...

    def __enter__(self) -> Self:
        self._host = self._create()
        try:
            self.start()
        except BaseException:
            self._host.remove()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._host.remove()

    def start(self) -> None:
        """Return once it answers, on the same port and with the same data as before."""
        if not self._host.is_running():
            self._host.start()
        deadline = time.monotonic() + START_SECONDS
        while not self._answers():
            if not self._host.is_running() or time.monotonic() > deadline:
                raise RuntimeError(f"{type(self).__name__} did not start:\n{self.log()[-4000:]}")
            time.sleep(0.03)

    def stop(self) -> None:
        """Shut down cleanly."""
        self._host.stop()

    def kill(self) -> None:
        """SIGKILL all its processes."""
        self._host.kill()

    def freeze(self) -> None:
        """SIGSTOP all its processes: connections stay open, and nothing answers."""
        self._host.freeze()

    def thaw(self) -> None:
        self._host.thaw()

    @property
    def peer_address(self) -> str:
        """Where another server reaches this one."""
        return self._host.address() if isinstance(self._host, Container) else "127.0.0.1"

    def log(self) -> str:
        return self._host.log()
