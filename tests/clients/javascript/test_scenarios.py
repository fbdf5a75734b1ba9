"""Runs the Node tests in scenarios/ on the installed package."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests import ROOT
from tests.clients.javascript.package import installed
from tests.domain.record.test_specification import VECTORS
from tests.stores.node import node, node_environment


@pytest.fixture(scope="module")
def run():
    folder = shutil.copytree(Path(__file__).with_name("scenarios"), installed() / "scenarios")

    def run(name, **given):
        ran = subprocess.run(
            [node(), "--test-reporter=spec", folder / f"{name}.js"],
            env=node_environment() | given,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr
        assert "✔" in ran.stdout

    return run


def test_the_vectors_of_both_formats_hold(run):
    signed = (ROOT / "docs" / "signed-vectors.json").read_text(encoding="utf-8")
    run("vectors", VECTORS=json.dumps(VECTORS), SIGNED_VECTORS=signed)


@pytest.mark.parametrize("name", ["playing", "accounts", "meeting", "alarms"])
def test_the_scenarios_hold_on_a_real_server(run, api, name):
    run(name, SERVER_URL=api.url, SERVICE_TOKEN=api.with_role("service").token)
