"""The example plug-in, the page that explains it, and the public API that it stands on."""

import ast
import inspect
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from itertools import chain

import pytest

import fairtable
import fairtable.conformance
from tests import ROOT

EXAMPLE = ROOT / "examples" / "plugin"
EXAMPLES = {
    "fairtable_cups": EXAMPLE,
    "fairtable_tandem": ROOT / "examples" / "tandem",
    "fairtable_go": ROOT / "examples" / "go",
}
PAGE = (ROOT / "docs" / "add-a-game.md").read_text(encoding="utf-8")


def sources_of(package):
    return [*EXAMPLES[package].glob(f"{package}/*.py"), *EXAMPLES[package].glob("tests/*.py")]


def unindented(text):
    return "\n".join(line.strip() for line in text.splitlines())


@pytest.mark.parametrize("folder", EXAMPLES.values(), ids=EXAMPLES)
def test_an_examples_own_tests_pass(monkeypatch, folder):
    monkeypatch.syspath_prepend(folder)
    (file,) = folder.glob("tests/test_*.py")
    module = runpy.run_path(str(file))
    tests = [test for name, test in module.items() if name.startswith("test_")]
    assert len(tests) >= 2
    for test in tests:
        test()


def test_running_the_examples_test_file_records_its_playthroughs_with_no_test_framework(tmp_path):
    script = shutil.copy(EXAMPLE / "tests" / "test_cups.py", tmp_path)
    (tmp_path / "pytest.py").write_text("raise ImportError('not installed')")
    environment = os.environ | {"PYTHONPATH": str(EXAMPLE)}
    subprocess.run([sys.executable, script], env=environment, check=True)
    stored = EXAMPLE / "tests" / "playthroughs.jsonl"
    assert (tmp_path / stored.name).read_text() == stored.read_text()


@pytest.mark.parametrize("package", EXAMPLES)
def test_an_example_uses_no_private_package_and_makes_pip_fetch_nothing(package):
    imported = set()
    for source in sources_of(package):
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    assert imported - sys.stdlib_module_names == {"fairtable", package}
    project = tomllib.loads((EXAMPLES[package] / "pyproject.toml").read_text())["project"]
    assert project["dependencies"] == []


def test_all_code_on_the_page_is_the_examples():
    files = [*chain(*map(sources_of, EXAMPLES)), EXAMPLE / "pyproject.toml"]
    files += ROOT.glob("examples/tandem/fairtable_tandem/*.json")
    example = unindented("".join(file.read_text() for file in files))
    blocks = re.findall(r"```(?:python|toml|json)\n(.*?)```", PAGE, re.DOTALL)
    assert blocks
    assert [block for block in blocks if unindented(block) not in example] == []


@pytest.mark.parametrize("kind", [fairtable.Game, fairtable.Move, fairtable.Effect])
def test_the_page_gives_the_signature_of_every_method_to_write(kind):
    for name, method in vars(kind).items():
        if inspect.isfunction(method) and not name.startswith("__"):
            _, *parameters = inspect.signature(method).parameters
            assert f"`{name}({', '.join(parameters)})`" in PAGE


def test_the_page_names_all_else_that_a_game_can_use():
    setup = fairtable.Setup(None, ())
    turn = fairtable.Turn(None, setup, None, None)
    names = [*fairtable.__all__, *fairtable.conformance.__all__, *fairtable.Game.__annotations__]
    names += [f"setup.{name}" for name in dir(setup) if name[0] != "_"]
    names += [f"turn.{name}" for name in dir(turn) if name[0] != "_" and name != "effects"]
    assert [name for name in names if not re.search(rf"\b{name}\b", PAGE)] == []


@pytest.mark.parametrize(
    ("module", "released"),
    [
        (
            fairtable,
            "EVERYONE Audience Character Edition Effect Fault FaultyEdition Game Luck Move "
            "Objection Options PersonalText Setup Table TextUse Turn Value Viewer between doc only "
            "prefixed replace",
        ),
        (
            fairtable.conformance,
            "Happening Nonconformity check_game check_playthroughs record_playthroughs",
        ),
    ],
    ids=["fairtable", "fairtable.conformance"],
)
def test_the_public_api_is_the_released_one(module, released):
    assert [name for name in module.__all__ if hasattr(module, name)] == released.split()
