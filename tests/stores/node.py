"""Node, and the npm packages of a folder, installed on first use.

`python -m tests.stores.node SCRIPT ...` runs a script from the command line.
"""

import hashlib
import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any

from tests import ROOT
from tests.stores.cache import exclusively, output_of
from tests.stores.programs import from_conda_forge, on_machine

OLDEST = (20, 19)  # What ESLint needs.


@cache
def node() -> Path:
    installed = on_machine("node")
    if installed and installed.with_name("npm").exists() and _version(installed) >= OLDEST:
        return installed
    return from_conda_forge("node", "nodejs")


def node_environment() -> dict[str, str]:
    """For a process that looks for `node`, `npm` or `npx` on its PATH."""
    return os.environ | {"PATH": os.pathsep.join([str(node().parent), *os.get_exec_path()])}


def npm(*arguments: str, folder: Path = ROOT) -> None:
    output_of([node().with_name("npm"), *arguments], cwd=folder, env=node_environment())


def npm_install(folder: Path = ROOT) -> None:
    """Make the folder's node_modules match its lock file, or its package.json if it has none."""
    manifests = [
        path for name in ("package.json", "package-lock.json") for path in folder.glob(name)
    ]
    wanted = hashlib.sha256(b"".join(path.read_bytes() for path in manifests)).hexdigest()
    stamp = folder / "node_modules" / ".installed"
    with exclusively("npm"):
        if not stamp.exists() or stamp.read_text() != wanted:
            locked = (folder / "package-lock.json").exists()
            command = ["ci"] if locked else ["install", "--no-package-lock"]
            npm(*command, "--no-audit", "--no-fund", "--ignore-scripts", folder=folder)
            stamp.parent.mkdir(exist_ok=True)
            stamp.write_text(wanted)


def run_node(*arguments: str | Path, **options: Any) -> subprocess.CompletedProcess[str]:
    """Run Node with the project's packages installed. The caller checks `returncode`.

    Options are those of `subprocess.run`; `env` adds to the environment.
    """
    npm_install()
    options["env"] = node_environment() | options.get("env", {})
    defaults = {"cwd": ROOT, "capture_output": True, "text": True, "timeout": 180}
    return subprocess.run([node(), *arguments], **defaults | options)


def _version(path: Path) -> tuple[int, ...]:
    return tuple(map(int, output_of([path, "--version"]).lstrip(b"v").split(b".")[:2]))


if __name__ == "__main__":
    sys.exit(run_node(*sys.argv[1:], capture_output=False).returncode)
