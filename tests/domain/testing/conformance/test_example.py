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

import pytest

import fairtable
import fairtable.conformance
from tests import ROOT

EXAMPLE = ROOT / "examples" / "plugin"
SOURCES = [*EXAMPLE.glob("fairtable_cups/*.py"), *EXAMPLE.glob("tests/*.py")]
PAGE = (ROOT / "docs" / "add-a-game.md").read_text(encoding="utf-8")


def unindented(text):
    return "\n".join(line.strip() for line in text.splitlines())


def test_the_examples_own_tests_pass(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    module = runpy.run_path(str(EXAMPLE / "tests" / "test_cups.py"))
    tests = [test for name, test in module.items() if name.startswith("test_")]
    assert len(tests) == 2
    for test in tests:
        test()


def test_running_the_examples_test_file_records_its_playthroughs_with_no_test_framework(tmp_path):
    script = shutil.copy(EXAMPLE / "tests" / "test_cups.py", tmp_path)
    (tmp_path / "pytest.py").write_text("raise ImportError('not installed')")
    environment = os.environ | {"PYTHONPATH": str(EXAMPLE)}
    subprocess.run([sys.executable, script], env=environment, check=True)
    stored = EXAMPLE / "tests" / "playthroughs.jsonl"
    assert (tmp_path / stored.name).read_text() == stored.read_text()


def test_the_example_uses_no_private_package_and_makes_pip_fetch_nothing():
    imported = set()
    for source in SOURCES:
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    assert imported - sys.stdlib_module_names == {"fairtable", "fairtable_cups"}
    assert tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["dependencies"] == []


def test_all_code_on_the_page_is_the_examples():
    example = unindented("".join(f.read_text() for f in [*SOURCES, EXAMPLE / "pyproject.toml"]))
    blocks = re.findall(r"```(?:python|toml)\n(.*?)```", PAGE, re.DOTALL)
    assert blocks
    assert [block for block in blocks if unindented(block) not in example] == []


def test_the_page_names_every_method_of_a_game():
    methods = [name for name, _ in inspect.getmembers(fairtable.Game, inspect.isfunction)]
    assert [name for name in methods if f"`{name}`" not in PAGE] == []


@pytest.mark.parametrize(
    ("module", "released"),
    [
        (
            fairtable,
            "EVERYONE Audience Character Edition Effect Fault FaultyEdition Game Move Objection "
            "Options PersonalText Setup Table TextUse Turn Value Viewer between doc only prefixed "
            "replace",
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
