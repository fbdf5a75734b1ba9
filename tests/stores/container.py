"""A server that runs in a Docker container, with the same controls as a local process."""

import os
from collections.abc import Mapping, Sequence
from functools import cache


@cache
def docker_answers() -> bool:
    if os.environ.get("TEST_TOOLS") in ("machine", "fetched"):
        return False
    # The stores are reached on loopback, which an engine on another host doesn't serve.
    if not os.environ.get("DOCKER_HOST", "unix:").startswith("unix:"):
        return False
    import docker

    try:
        return bool(docker.from_env(timeout=5).ping())
    except (docker.errors.DockerException, OSError):
        return False


class Container:
    """testcontainers' own reaper removes it if the test process dies."""

    def __init__(
        self,
        image: str,
        command: Sequence[str],
        port: int,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        from testcontainers.core.container import DockerContainer

        self._container = DockerContainer(image).with_command(list(command))
        self._container.with_envs(**environment or {})
        # A port of Docker's choosing would change at each restart.
        self._container.ports[f"{port}/tcp"] = ("127.0.0.1", port)
        self._docker = None

    def is_running(self) -> bool:
        return self._status() in ("running", "paused")

    def start(self) -> None:
        if self._docker:
            self._docker.start()
        else:
            self._docker = self._container.start().get_wrapped_container()

    def stop(self) -> None:
        self.thaw()
        self._docker.stop(timeout=30)

    def kill(self) -> None:
        if self.is_running():
            self._docker.kill()
            self._docker.wait()

    def freeze(self) -> None:
        if self._status() == "running":
            self._docker.pause()

    def thaw(self) -> None:
        if self._status() == "paused":
            self._docker.unpause()

    def run(self, tool: str, *arguments: str, stdin: bytes = b"") -> bytes:
        """Run a tool that came with the server."""
        self._container.copy_into_container(stdin, "/tmp/stdin")
        command = ["sh", "-c", 'exec "$@" </tmp/stdin', "sh", tool, *arguments]
        status, (output, errors) = self._docker.exec_run(command, demux=True)
        if status:
            raise RuntimeError(f"{tool} exited with {status}:\n{(errors or b'').decode()}")
        return output or b""

    def address(self) -> str:
        self._docker.reload()
        network, *_ = self._docker.attrs["NetworkSettings"]["Networks"].values()
        return network["IPAddress"]

    def log(self) -> str:
        return self._docker.logs().decode(errors="replace")

    def remove(self) -> None:
        if self._docker:
            self._container.stop()

    def _status(self) -> str:
        if not self._docker:
            return "absent"
        self._docker.reload()
        return self._docker.status
