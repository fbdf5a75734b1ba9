"""The Python example, run as its README says, against a server that misbehaves."""

import json
import re
import subprocess

import pytest
from click.testing import CliRunner

from service.cli.commands.verify import command as verify
from service.usecases.following import Following
from tests import ROOT
from tests.clients.python.package import SOURCE
from tests.examples.proxy import Proxy

PYTHON_CLIENT = ROOT / "examples" / "python-client"
TROUBLES = {2: "cut", 3: "unavailable", 5: "restart"}


@pytest.fixture
def example(client_python, tmp_path):
    def run(url, game):
        arguments = [client_python, PYTHON_CLIENT / "play.py", "--url", url, "--game", game]
        return subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    return run


@pytest.fixture
def resumed_from(monkeypatch):
    """The `afterVersion` and `afterHash` of each subscription that the server is asked for."""
    asked, match_updates = [], Following.match_updates

    def noting(self, caller, match_id, after_version, after_hash):
        asked.append((after_version, after_hash))
        return match_updates(self, caller, match_id, after_version, after_hash)

    monkeypatch.setattr(Following, "match_updates", noting)
    return asked


def test_an_example_gets_each_entry_once_through_a_cut_an_outage_and_a_restart(
    example, embedded, resumed_from, tmp_path
):
    with Proxy(embedded, TROUBLES) as proxy:
        ran = example(proxy.url, "wishes")
    assert ran.returncode == 0, ran.stderr
    assert len(re.findall(r"^Place \d: seat \d", ran.stdout, re.MULTILINE)) == 3

    record, receipts = tmp_path / "record.json", tmp_path / "receipts.txt"
    hashes = [entry["hash"] for entry in json.loads(record.read_bytes())["entries"]]
    printed = re.findall(r"^(\d+)\. ", ran.stdout, re.MULTILINE)
    assert list(map(int, printed)) == list(range(1, len(hashes) + 1))

    opening, playing, *again = resumed_from
    assert (opening, playing[1]) == ((1, hashes[0]), hashes[playing[0] - 1])
    assert len(again) >= 2
    assert all(after_hash == hashes[after - 1] for after, after_hash in again)

    cut, refused, answered = proxy.plays[1:4]
    assert cut == refused == answered
    assert all(play["commandId"] and play["seenVersion"] for play in proxy.plays)

    checked = CliRunner().invoke(verify, [str(record), "--receipt", str(receipts), "--json"])
    assert checked.exit_code == 0, checked.output
    outcomes = [receipt["outcome"] for receipt in json.loads(checked.stdout)["receipts"]]
    assert outcomes == ["CONFIRMED"] * len(hashes)


def test_an_example_does_not_retry_what_the_server_refused_for_good(example, embedded):
    ran = example(f"{embedded.serve().url}/graphql", "chess")
    assert ran.returncode == 1
    assert "friends-forever" in ran.stderr
    assert "Trying again" not in ran.stderr


def test_the_python_example_is_tested_with_what_it_requires():
    (line,) = (PYTHON_CLIENT / "requirements.txt").read_text().splitlines()
    assert (PYTHON_CLIENT / line).resolve() == SOURCE
