"""docs/quickstart.md, run as it stands, with the libraries that this run has installed already."""

import re
import subprocess
import sys
from pathlib import Path

from tests.clients.javascript.package import installed
from tests.clients.python.package import DOCUMENTED_URL
from tests.examples.pages import code_blocks
from tests.stores.node import node_environment


def test_the_quickstart_plays_a_match_to_its_end_and_verifies_it(client_python, embedded, tmp_path):
    serve, _, ada, bea, play, told, check, verdict = (
        text for _, text in code_blocks("quickstart.md")
    )
    assert serve == "make run\n"
    url, app, project = embedded.serve().url, tmp_path / "my-app", tmp_path / "project"
    app.mkdir()
    project.mkdir()
    (project / ".venv").symlink_to(Path(sys.executable).parents[1])
    (app / ".venv").symlink_to(client_python.parents[1])
    (app / "node_modules").symlink_to(installed() / "node_modules")
    for name, program in (("ada.py", ada), ("bea.mjs", bea)):
        (app / name).write_text(program.replace(DOCUMENTED_URL, url))

    def run(commands):
        environment = node_environment() | {"FAIRTABLE": str(project)}
        shell = ["bash", "-euc", commands]
        ran = subprocess.run(
            shell, cwd=app, env=environment, capture_output=True, encoding="utf-8", timeout=180
        )
        assert (ran.returncode, ran.stderr) == (0, ""), ran.stdout
        return ran.stdout

    story = run(play)
    assert set(told.splitlines()) <= set(story.splitlines())
    versions = list(map(int, re.findall(r"^(\d+)\. \w", story, re.MULTILINE)))
    assert versions == sorted({1, *versions})
    assert ("The match is over" in story, "gives share" in story) == (True, False)
    assert run(check).startswith(verdict.strip())
