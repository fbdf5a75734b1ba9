"""The Python package as its users get it: built, and installed with only what it asks for."""

import os
import shutil
import subprocess
import sys

from tests import ROOT
from tests.stores.cache import exclusively, output_of

SOURCE = ROOT / "clients" / "python"
DOCUMENTED_URL = "http://127.0.0.1:8000"


def installed_python(tmp_path_factory):
    """The interpreter of an environment outside the checkout. A run's processes share it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "python-client"
    python = folder / "bin" / "python"
    with exclusively("python-client"):
        if not (folder / "complete").exists():
            output_of([sys.executable, "-m", "venv", "--clear", "--without-pip", folder])
            source = shutil.copytree(SOURCE, folder / "source")
            pip = [sys.executable, "-m", "pip", "--python", python, "--disable-pip-version-check"]
            pins = ROOT / "requirements" / "dev.txt"
            output_of([*pip, "install", "--no-compile", "--constraint", pins, source])
            shutil.rmtree(source)
            (folder / "complete").touch()
    return python


def run_program(python, text, url, folder):
    """Runs a documented program against the server at `url`, and gives what it printed."""
    command = [python, "-I", "-c", text.replace(DOCUMENTED_URL, url)]
    ran = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=120)
    assert (ran.returncode, ran.stderr) == (0, ""), ran.stdout + ran.stderr
    return ran.stdout
