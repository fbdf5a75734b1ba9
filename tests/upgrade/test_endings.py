"""Matches end as in release 1.0 until the upgrade is finished, and then by the new rules."""

import json
import subprocess

import jsonschema

from tests import ROOT
from tests.harness import Party
from tests.harness.desk import record
from tests.stores.release import first_release_command


def test_the_first_verifier_declines_a_conceded_match_and_does_not_call_it_forged(api):
    table = Party(api).play(2)
    table.host.command("resign", matchId=table.id)
    document = record(table.host, table.id)
    schema = (ROOT / "openapi" / "record-2.schema.json").read_text(encoding="utf-8")
    jsonschema.validate(json.loads(document), json.loads(schema))
    command = [*first_release_command(), "verify", "-"]
    done = subprocess.run(command, input=document, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "newer format 2" in done.stderr
