"""The recipes of docs/api.md, run as they stand."""

import json
import shlex
import shutil

import pytest

from tests import ROOT
from tests.clients.tools.project import TOOLS, compile_strictly, tool
from tests.examples.pages import code_blocks
from tests.harness import Party
from tests.stores.node import npm_install, run_node

BLOCKS = dict(code_blocks("api.md#Other tools"))
FLAG = "--default-non-nullable=false"


@pytest.fixture
def project(tmp_path):
    npm_install(TOOLS)
    (tmp_path / "node_modules").symlink_to(TOOLS / "node_modules")
    (tmp_path / "openapi").symlink_to(ROOT / "openapi")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    return tmp_path


def test_openapi_typescripts_types_take_game_and_seats_only_with_the_flag(project, api):
    _, name, *arguments = shlex.split(BLOCKS["sh"])
    program = BLOCKS["ts"].replace("http://127.0.0.1:8000", api.url)
    without = [one.replace("api.d.ts", "plain.d.ts") for one in arguments if one != FLAG]
    for given in (arguments, without):
        generated = tool(f"{name}/bin/cli.js", *given, cwd=project)
        assert generated.returncode == 0, generated.stderr
    (project / "flagged.ts").write_text(program)
    (project / "unflagged.ts").write_text(program.replace("./api.js", "./plain.js"))

    complaints = compile_strictly(
        "--skipLibCheck", "flagged.ts", "unflagged.ts", cwd=project
    ).stdout
    faulty = {line.partition("(")[0] for line in complaints.splitlines() if "error TS" in line}
    assert faulty == {"unflagged.ts"}, complaints
    assert "visibility" in complaints
    assert run_node("flagged.js", cwd=project).stdout == "WAITING\n"


def test_graphcache_shows_only_newer_versions_of_the_live_table_and_warns_of_nothing(project, api):
    party = Party(api, firstSeat=0)
    start = party.latest["version"]
    (project / "recipe.js").write_text(BLOCKS["js"])
    shutil.copy(TOOLS / "graphcache.mjs", project)
    ran = run_node("graphcache.mjs", f"{api.url}/graphql", party.host.token, party.id, cwd=project)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert json.loads(ran.stdout) == [start, start, start + 1, start + 2, start + 2]
