"""docs/disputes.md, run from its own code blocks."""

import os
import re
import subprocess
import sys
from pathlib import Path

from domain.streams.disputes import MOST_DISPUTES
from tests import ROOT
from tests.stores.programs import program

PAGE = (ROOT / "docs" / "disputes.md").read_text(encoding="utf-8")
STEPS = re.findall(r"```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?", PAGE, re.DOTALL)
END_OF_STEP = "-- end of step --"


def test_the_walk_through_prints_what_the_page_says(embedded, tmp_path):
    tools = (sys.executable, program("jq", "jq"), program("curl", "curl"))
    path = os.pathsep.join([*(str(Path(tool).parent) for tool in tools), os.defpath])
    environment = {**embedded.environment(), "PATH": path, "URL": embedded.serve().url}
    script = "".join(f"{commands}echo '{END_OF_STEP}'\n" for commands, _ in STEPS)
    shell = ["bash", "-euo", "pipefail", "-c", script]
    ran = subprocess.run(
        shell, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    for (_, promised), printed in zip(STEPS, ran.stdout.split(END_OF_STEP)[:-1], strict=True):
        for line in promised.splitlines():
            pattern = ".+".join(map(re.escape, line.split("…")))
            assert re.search(f"^{pattern}$", printed, re.MULTILINE), printed
    assert len((tmp_path / "erased.txt").read_text().split()) == 1


def test_the_page_states_the_bound_on_disputes():
    assert f"up to {MOST_DISPUTES} times a match" in PAGE
