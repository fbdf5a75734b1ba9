"""Find a program on the machine, or fetch it from conda-forge."""

import os
import re
import shutil
import sys
from functools import cache
from pathlib import Path

from tests import ROOT
from tests.stores.cache import fetched_once, output_of


@cache
def program(name: str, conda_package: str) -> Path:
    """The program's path. `conda_package` may carry a version, as in `nodejs>=20`."""
    return on_machine(name) or from_conda_forge(name, conda_package)


def on_machine(name: str) -> Path | None:
    if os.environ.get("TEST_TOOLS") == "fetched":
        return None
    debians_postgres = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    folders = [*os.get_exec_path(), "/usr/sbin", *map(str, debians_postgres)]
    found = shutil.which(name, path=os.pathsep.join(folders))
    return Path(found) if found else None


def from_conda_forge(name: str, conda_package: str) -> Path:
    def fetch(prefix: Path) -> None:
        # In a process of its own: the caller may be inside an event loop, or about to fork.
        command = [sys.executable, "-m", "tests.stores.conda_install", conda_package, str(prefix)]
        output_of(command, cwd=ROOT)

    path = fetched_once(re.sub(r"[^\w.-]+", "-", conda_package), fetch) / "bin" / name
    if not path.exists():
        raise RuntimeError(f"conda-forge's {conda_package} has no program called {name}.")
    return path
