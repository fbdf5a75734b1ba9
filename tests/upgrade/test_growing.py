"""The log can gain a field and a command without touching what doesn't use them."""

import json
import subprocess
import sys

import jsonschema
import pytest

from tests import ROOT
from tests.stores.cache import output_of
from tests.stores.release import first_release, first_release_command

PLAYED_BY_THE_FIRST_RELEASE = """
import json, random
from domain.catalogue import installed_games
from domain.local_match import LocalMatch, numbered_seed
from domain.topics import encode_event

local = LocalMatch(installed_games().latest("glamour"), 2, numbered_seed(1))
links = local.fill().play_out(random.Random(1)).links
print(json.dumps([encode_event(link).decode() for link in links]))
"""


@pytest.fixture(scope="module")
def grown():
    return json.loads(output_of([sys.executable, "-m", "tests.upgrade.grown"], cwd=ROOT))


def test_old_matches_still_verify(grown):
    assert len(grown["old"]) >= 4
    assert all(grown["old"])


def test_a_match_that_uses_neither_has_the_bytes_of_the_first_release(grown):
    python = first_release() / "venv" / "bin" / "python"
    stored = json.loads(output_of([python, "-I", "-c", PLAYED_BY_THE_FIRST_RELEASE]))
    assert grown["plain"]["stored"] == stored
    assert grown["plain"]["record"]["format"] == 1


@pytest.mark.parametrize(("addition", "version"), [("field", 1), ("command", 2)])
def test_only_the_entry_that_uses_one_is_of_format_2_and_so_is_the_record(grown, addition, version):
    links = map(json.loads, grown[addition]["stored"])
    assert [link["version"] for link in links if link["format"] == 2] == [version]
    assert (grown[addition]["record"]["format"], grown[addition]["sound"]) == (2, True)
    jsonschema.validate(grown[addition]["record"], grown["schemas"][1])


def test_the_schema_of_format_1_does_not_grow(grown):
    published = (ROOT / "openapi" / "record.schema.json").read_text(encoding="utf-8")
    assert grown["schemas"][0] == json.loads(published)


def test_the_first_release_cannot_read_format_2_and_does_not_call_it_forged(grown):
    document = json.dumps(grown["field"]["record"])
    command = [*first_release_command(), "verify", "-"]
    done = subprocess.run(command, input=document, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "newer format 2" in done.stderr
