"""The code blocks of the manual's pages."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests import ROOT
from tests.stores.programs import program

DOCS = ROOT / "docs"
_END_OF_STEP = "-- end of step --"


def manual(page):
    """A page's text. With `api.md#Other tools`, only the part under that second-level heading."""
    name, _, heading = str(page).partition("#")
    text = (DOCS / name).read_text(encoding="utf-8")
    return re.search(rf"(?ms)^## {heading}\n.*?(?=^## |\Z)", text)[0] if heading else text


def code_blocks(page):
    """Each fenced block's language and text, in order."""
    text = manual(page)
    return re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def walk_through(page, deployment, folder):
    """Runs a page's `sh` blocks as one script, against a new server at `$URL`.

    A `text` block right after one lists lines that it must print, in which … stands for anything.
    """
    text = manual(page)
    steps = re.findall(r"```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?", text, re.DOTALL)
    tools = (sys.executable, program("jq", "jq"), program("curl", "curl"))
    path = os.pathsep.join([*(str(Path(tool).parent) for tool in tools), os.defpath])
    environment = {**deployment.environment(), "PATH": path, "URL": deployment.serve().url}
    script = "".join(f"{commands}echo '{_END_OF_STEP}'\n" for commands, _ in steps)
    shell = ["bash", "-euo", "pipefail", "-c", script]
    ran = subprocess.run(
        shell, cwd=folder, env=environment, capture_output=True, text=True, timeout=300
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    for (_, promised), printed in zip(steps, ran.stdout.split(_END_OF_STEP)[:-1], strict=True):
        for line in promised.splitlines():
            pattern = ".+".join(map(re.escape, line.split("…")))
            assert re.search(f"^{pattern}$", printed, re.MULTILINE), printed
