"""Release 1.1.0, installed from this repository's history into an environment of its own."""

import io
import sys
import tarfile
from functools import cache
from pathlib import Path

from tests import ROOT
from tests.stores.cache import fetched_once, output_of

COMMIT = "c962766"


@cache
def last_release() -> Path:
    """A folder with its `source`, and its command at `venv/bin/fairtable`."""
    return fetched_once(f"fairtable-{COMMIT}-{sys.implementation.cache_tag}", _install)


def last_release_command() -> list[str]:
    return [str(last_release() / "venv" / "bin" / "fairtable")]


def _install(folder: Path) -> None:
    source, venv = folder / "source", folder / "venv"
    with tarfile.open(fileobj=io.BytesIO(output_of(["git", "archive", COMMIT], cwd=ROOT))) as files:
        files.extractall(source, filter="data")
    output_of([sys.executable, "-m", "venv", venv])
    locked = source / "requirements" / "run.txt"
    output_of([venv / "bin" / "python", "-m", "pip", "install", "--no-deps", "-r", locked, source])
