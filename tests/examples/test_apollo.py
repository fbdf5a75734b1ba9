"""The Apollo example, and what docs/api.md says of Apollo's cache."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.harness import Party
from tests.stores.node import node


def test_the_example_plays_a_whole_match(apollo, api):
    command = [node(), apollo / "dist" / "play.js", "--url", f"{api.url}/graphql"]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert ran.returncode == 0, ran.stderr
    printed = [int(version) for version in re.findall(r"^(\d+)\. ", ran.stdout, re.MULTILINE)]
    assert printed == list(range(1, len(printed) + 1))
    assert len(re.findall(r"^Place \d: seat \d", ran.stdout, re.MULTILINE)) == 2


@pytest.fixture(scope="module")
def cached(apollo, api):
    party = Party(api).finish()
    ran = subprocess.run(
        [node(), "--input-type=module", "-", f"{api.url}/graphql", party.host.token, party.id],
        input=Path(__file__).with_name("cache.mjs").read_text(),
        cwd=apollo,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


@pytest.mark.parametrize("cache", ["byDefault", "inExample"])
def test_a_look_at_history_leaves_apollos_live_table_as_it_is(cached, cache):
    before, earlier, after = (cached[cache][when] for when in ("before", "earlier", "after"))
    assert (earlier["version"], earlier["status"]) == (3, "PLAYING")
    assert earlier["table"] != before["table"]
    assert before["status"] == "FINISHED"
    assert after == before


def test_apollo_needs_possible_types_for_a_fragment_on_an_interface(cached):
    assert cached["inExample"]["after"]["table"]["summary"]
    assert "summary" not in cached["withoutPossibleTypes"]["table"]
    assert "gemsInCastle" in cached["withoutPossibleTypes"]["table"]


def test_other_fields_under_the_same_arguments_replace_apollos_live_table(cached):
    assert cached["afterOtherFields"] is None
