"""The package's verifier against the server's own: it finds the same, rules aside."""

import json
from copy import deepcopy

import pytest

from domain.match import commands as cmd
from tests import ROOT, forgery
from tests.clients.forgeries import cases
from tests.clients.javascript.package import run_script
from tests.domain.audit import test_forged_endings as endings
from tests.domain.match import sittings
from tests.domain.match.signed import matches as signed
from tests.domain.record import test_shapes as shapes
from tests.domain.record.matches import annexes, eventful, found, record_of, verify
from tests.fixtures.history import History

VERIFY_EACH = """
import { readFileSync } from "node:fs";
import { UnreadableRecord, verifyRecord } from "fairtable-client";

function findings({ record, keys, ...options }) {
  try {
    const verification = verifyRecord(record, { keys: keys ?? undefined, ...options });
    return verification.findings.map(({ version, code }) => [version, code]);
  } catch (error) {
    if (error instanceof UnreadableRecord) return "unreadable";
    throw error;
  }
}
console.log(JSON.stringify(JSON.parse(readFileSync(process.argv[2])).map(findings)));
"""


@pytest.fixture
def findings_of(tmp_path):
    def findings_of(cases):
        (tmp_path / "cases.json").write_text(json.dumps(cases))
        ran = run_script(VERIFY_EACH, tmp_path / "cases.json")
        assert ran.returncode == 0, ran.stderr
        return dict(zip((case["name"] for case in cases), json.loads(ran.stdout), strict=True))

    return findings_of


def judged_by_the_server(name, document):
    findings = [[version, str(code)] for version, code in found(verify(document))]
    return {"name": name, "record": document, "findings": findings}


def test_it_finds_what_the_server_finds_in_honest_and_forged_records(findings_of):
    assert findings_of(cases()) == {case["name"]: case["findings"] for case in cases()}


def forged_endings(game):
    for name, (ending, edit, _) in endings.FORGERIES.items():
        local = ending(game)
        yield ending.__name__, record_of(local)
        body = forgery.body_of(local.links[-1])
        edit(body, local)
        yield name, record_of(local, endings.with_ending(local, len(local.links) - 1, body))
    for ending in (endings.conceded, endings.erased):
        local = ending(game)
        started, body = local.match.outline.started_version, forgery.body_of(local.links[-1])
        yield (
            f"{ending.__name__} early",
            record_of(local, endings.with_ending(local, started, body)),
        )


def forged_conduct():
    local = eventful("glamour")
    timeout = forgery.first_version(local.links, lambda body: body["by"] == "CLOCK")
    before = forgery.body_of(local.links[timeout - 2])

    def as_bots(body):
        body["by"], body["command"]["type"] = "BOT", "BotPlay"

    for name, edit in {
        "an early timeout": lambda body: body.update(at=before["at"]),
        "a bot in her seat": as_bots,
        "a timeout as her move": lambda body: body.update(by="PLAYER"),
    }.items():
        links = forgery.resealed(forgery.edited(local.links, timeout, edit), local.seed)
        yield name, record_of(local, links)
    links = forgery.edited(local.links, 3, lambda body: body.update(at="2026-01-01T00:00:00Z"))
    yield "time runs backward", record_of(local, forgery.resealed(links, local.seed))
    links = local.links
    for version in (2, 3):
        links = forgery.edited(links, version, lambda body: body.update(commandDigest="a" * 64))
    yield "a command counted twice", record_of(local, forgery.resealed(links, local.seed))


def test_it_finds_forged_endings_timeouts_and_actors_where_the_server_does(findings_of):
    documents = dict([*forged_endings(sittings.BUILT_IN[0]), *forged_conduct()])
    judged = [judged_by_the_server(name, document) for name, document in documents.items()]
    assert findings_of(judged) == {case["name"]: case["findings"][:1] for case in judged}


def test_it_checks_banks_openings_early_starts_and_optional_moves(findings_of, monkeypatch):
    monkeypatch.setattr(shapes.matches, "installed_games", lambda: shapes.WITH_SHAPES)
    due = [(record, []) for scene in shapes.SCENES for record in shapes.honest_records(scene)]
    for *forging, code in shapes.FORGERIES:
        record, version = shapes.forged(*forging)
        due.append((record, [[version, code]]))
    found = findings_of([{"name": name, "record": record} for name, (record, _) in enumerate(due)])
    assert list(found.values()) == [findings for _, findings in due]


def test_changing_any_kind_of_value_is_detected_without_a_crash(findings_of):
    local = signed.finished("glamour").forked(8)
    local.ask(cmd.Abandon(cmd.AbandonReason.IDLE))
    document, changed = record_of(local, **annexes(local)), {}
    for path in forgery.single_changes(document):
        kind = ".".join(step for step in path if isinstance(step, str))
        if kind not in changed:
            changed[kind] = {"name": kind, "record": deepcopy(document)}
    results = findings_of([*changed.values(), {"name": "unchanged", "record": document}])
    assert [name for name, findings in results.items() if not findings] == ["unchanged"]


def test_records_with_every_kind_of_command_are_sound_as_are_those_of_release_1_0(
    findings_of, embedded
):
    history = History(embedded)
    try:
        parties = history.tables
        sound = [{"name": one.id, **one.host.match(one.id, "record")} for one in parties]
    finally:
        history.stop()
    for record in (ROOT / "tests" / "fixtures" / "1.0.0").glob("*.record.json"):
        receipts = record.with_name(record.name.replace("record.json", "receipts")).read_text()
        text = record.read_text(encoding="utf-8")
        sound.append({"name": record.name, "record": text, "receipts": receipts.split()})
    assert len(sound) == len(parties) + 4
    assert findings_of(sound) == {case["name"]: [] for case in sound}
