"""A damaged dispute, look or late move leaves a record and a report, which both tell of it."""

import json

import pytest
from click.testing import CliRunner
from fairtable_client.verifying import verify_record

from domain.streams.disputes import disputes_stream
from service.cli import main
from tests.clients.javascript.package import run_script
from tests.harness.damage import DAMAGES, Case, server_for_damage
from tests.harness.reports import Report

FINDINGS_IN_JAVASCRIPT = """
import { readFileSync } from "node:fs";
import { verifyRecord } from "fairtable-client";
console.log(verifyRecord(readFileSync(process.argv[2])).findings.map(({ code }) => code).join());
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with server_for_damage(tmp_path_factory.mktemp("annexes")) as server:
        yield server


@pytest.mark.parametrize(
    ("damage", "field"),
    [
        (DAMAGES["a dispute"][0], "disputes"),
        (lambda case: case.put(disputes_stream(case.table.id), 1, None), "disputes"),
        (DAMAGES["a look"][0], "looks"),
        (DAMAGES["a late move"][0], "lateMoves"),
    ],
    ids=["a dispute", "a lost dispute", "a look", "a late move"],
)
def test_the_record_names_what_it_lacks_and_no_check_passes_it(server, tmp_path, damage, field):
    case = Case.of(server, "glamour", finished=True)
    case.suffer(damage)
    seen, file = case.table.host.match(case.table.id, "record report"), tmp_path / "record.json"
    assert json.loads(seen["record"])["damaged"] == [field]
    assert Report(seen["report"]).headline == "Something is wrong with this match"
    file.write_text(seen["record"])
    verified = CliRunner().invoke(main, ["verify", "--json", str(file)])
    assert [one["code"] for one in json.loads(verified.stdout)["findings"]] == ["EVENT_DAMAGED"]
    assert [one.code for one in verify_record(seen["record"]).findings] == ["EVENT_DAMAGED"]
    assert run_script(FINDINGS_IN_JAVASCRIPT, file).stdout == "EVENT_DAMAGED\n"
