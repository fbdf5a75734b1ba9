"""The JavaScript client, built as its README says.

`python -m tests.clients.javascript.package` rebuilds the page's copy of it.
"""

import atexit
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from tests import ROOT
from tests.stores.cache import exclusively, output_of
from tests.stores.node import node, npm, npm_install

SOURCE = ROOT / "clients" / "javascript"
PAGES_COPY = ROOT / "web" / "vendor"


@cache
def installed() -> Path:
    """A project outside the checkout, whose scripts can import "fairtable-client"."""
    project = Path(tempfile.mkdtemp(prefix="fairtable-client-"))
    atexit.register(shutil.rmtree, project, ignore_errors=True)
    (project / "package.json").write_text('{"private": true, "type": "module"}')
    npm_install(SOURCE)
    with exclusively("javascript-client"):
        npm("pack", "--pack-destination", str(project), folder=SOURCE)
    [packed] = project.glob("*.tgz")
    quick = ("--prefer-offline", "--no-audit", "--no-fund", "--ignore-scripts")
    npm("install", *quick, str(packed), folder=project)
    return project


def run_script(script: str, *arguments: object, cwd=None) -> subprocess.CompletedProcess[str]:
    """Runs an ES module's text in that project. The caller checks `returncode`."""
    with tempfile.NamedTemporaryFile("w", suffix=".mjs", dir=installed(), encoding="utf-8") as file:
        file.write(script)
        file.flush()
        command = [node(), file.name, *map(str, arguments)]
        return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=240)


def bundle(folder: Path) -> None:
    npm_install(SOURCE)
    with exclusively("javascript-client"):
        output_of([node(), SOURCE / "build" / "bundle.js", folder])


if __name__ == "__main__":
    bundle(PAGES_COPY)
