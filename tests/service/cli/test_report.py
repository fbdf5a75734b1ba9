"""`fairtable report`, and with it what any report says."""

import json
from datetime import timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner

from domain.record.annexes import LateMove
from service.cli import main
from tests import forgery
from tests.domain.record.matches import (
    GAMES,
    KEY,
    annexes,
    eventful,
    finished,
    record_of,
    unfinished,
)
from tests.harness.reports import MARKUP, Report

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture
def run(tmp_path):
    keys = tmp_path / "keys.json"
    keys.write_text(json.dumps({"keys": [{"crv": "Ed25519", "x": KEY.public.x}]}))

    def run(records, *arguments, pinned=True):
        path = tmp_path / "records.jsonl"
        path.write_text("\n".join(map(json.dumps, records)))
        pins = ["--jwks", str(keys)] if pinned else []
        return CliRunner().invoke(main, ["report", str(path), *pins, *arguments])

    return run


def read(result):
    assert result.exit_code == 0, result.output
    return Report(result.stdout)


@pytest.mark.parametrize("game", GAMES)
def test_a_report_leads_with_the_verdict_and_keeps_names_as_text(run, game):
    local = finished(game)
    winner = local.match.outline.standings[0].seat
    report = read(run([record_of(local)], "--name", f"{winner}={MARKUP}"))
    assert report.headline == "This match was played by the rules"
    assert MARKUP in report.verdict
    assert report.headings == [
        "Who played, and who won",
        "The scores over time",
        "Was the luck fair?",
        "What happened when",
        "What is proven, and what isn't",
        "Check it yourself",
        "Every move",
    ]
    assert "Seat " not in report.text
    assert ("The luck was ordinary" in report.verdict) == (game != "wishes")


def test_the_luck_counts_each_seats_own_rolls(run):
    local = finished("glamour")
    effects = [effect for entry, _ in local.steps for effect in entry.body.effects]
    report = read(run([record_of(local)]))
    for seat in range(3):
        rolls = [e.steps for e in effects if type(e).__name__ == "DieRolled" and e.seat == seat]
        assert ", ".join(f"{n}: {rolls.count(n)} times" for n in range(1, 7)) in report.charts
        assert f"{len(rolls)} tries, average {sum(rolls) / len(rolls):.1f}" in report.text


def test_timeouts_late_moves_and_rulings_are_told_with_their_times(run):
    local = eventful("friends-forever")
    timeout = next(entry for entry, _ in local.steps if entry.body.by == "CLOCK")
    due = timeout.body.at
    late = LateMove(0, timeout.version, due, due + timedelta(seconds=2.4))
    report = read(run([record_of(local, late_moves=[late], **annexes(local))], "--name", "0=Mia"))
    assert "struck out" in report.headline
    assert "Time ran out for Mia" in report.verdict
    assert "reached the server 2.4 s after the deadline" in report.verdict
    assert f"The deadline was at {due:%H:%M:%S}" in report.text
    assert "disputed entry 4" in report.text


def test_without_the_servers_keys_it_does_not_vouch(run):
    report = read(run([record_of(finished("wishes"))], pinned=False))
    assert "we don't know who made it" in report.headline


def test_a_forged_entry_is_named_and_nothing_is_called_proven(run):
    def change(body):
        body["effects"][0]["steps"] = 99

    local = finished("friends-forever")
    report = read(run([record_of(local, forgery.edited(local.links, 4, change))]))
    assert report.headline == "Something is wrong with this match"
    assert "Entry 4 of the match's record" in report.verdict
    assert "Proven by the record" not in report.text
    altered = record_of(local) | {"standings": [{"seat": 70, "place": 1, "score": 0}]}
    assert read(run([altered])).headline == "This copy can't be trusted"


@pytest.mark.parametrize(
    "path",
    sorted(FIXTURES.glob("*/[!u]*.record.json")),
    ids=lambda path: f"{path.parent.name}-{path.stem}",
)
def test_records_of_earlier_releases_get_a_report(run, path):
    report = read(run([json.loads(path.read_bytes())], pinned=False))
    assert "follows the rules" in report.headline


def test_a_players_report_adds_up_her_matches_once_each(run):
    records = [json.loads((FIXTURES / "1.1.0/glamour.record.json").read_bytes())] * 2
    player = records[0]["entries"][0]["body"]["player"]
    won = {"seat": 0, "place": 1}.items() <= records[0]["standings"][0].items()
    report = read(run(records, "--player", player, "--name", f"{player}=Mia", pinned=False))
    assert "Report on the matches of Mia" in report.text
    assert f"Against people, this player won {int(won)} of 1 match." in report.verdict


@pytest.mark.parametrize(
    ("records", "arguments", "problem"),
    [
        (lambda: [record_of(unfinished("wishes"))], [], "a match that is over"),
        (lambda: [record_of(finished("wishes")) | {"matchId": m} for m in "ab"], [], "--player"),
        (lambda: [record_of(finished("wishes")), {"a": 1}], [], "Line 2 of"),
        (lambda: [record_of(finished("wishes"))], ["--name", "7=Mia"], "no seat or player 7"),
        (lambda: [record_of(finished("wishes"))], ["--name", "Mia"], "then = and the name"),
        (lambda: [record_of(finished("wishes"))], ["--player", "0" * 32], "played in none"),
    ],
)
def test_bad_input_is_named(run, records, arguments, problem):
    result = run(records(), *arguments)
    assert result.exit_code == 2
    assert problem in result.stderr
