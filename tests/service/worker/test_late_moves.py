"""The grace after a deadline, and the moves that come after that too."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from service.cli import main
from service.settings.pace import Pace
from tests.harness import ApiError, Party, eventually
from tests.harness.reports import Report
from tests.harness.sittings import NO_OUTAGES, Time, deadline, entries, serve, status

LATE = "lateMoves { seat version deadline arrivedAt }"


class StillTime(Time):
    """Stands still between jumps, so that a slow machine can't use up a grace."""

    start = datetime.now(UTC)

    def __call__(self):
        self.looks += 1
        return self.start + self._ahead


def refused(player, **given):
    with pytest.raises(ApiError) as caught:
        player.command("play", **given)
    return caught.value


def test_by_default_a_move_counts_until_two_seconds_after_its_deadline(embedded):
    time = StillTime()
    server = serve(embedded, time, clock_grace_seconds=Pace().clock_grace_seconds, **NO_OUTAGES)
    witness = Party(server, clockSeconds=59, firstSeat=0)
    table = Party(server, clockSeconds=60, firstSeat=0)
    due = deadline(table)
    time.jump(61.9)
    eventually(lambda: entries(witness, "CLOCK"))
    table.host.command("play", **table.choose(table.host))
    last = entries(table)[-1]
    assert last["by"] == "PLAYER"
    assert datetime.fromisoformat(last["at"]) - due > timedelta(seconds=1.8)
    assert table.audit()["findings"] == []
    time.jump(62.1)
    eventually(lambda: entries(table, "CLOCK"))


@pytest.mark.parametrize("names_version", [True, False])
def test_a_late_move_is_kept_once_and_its_player_is_told(server, names_version, tmp_path):
    table = Party(server, "wishes", 3, clockSeconds=60)
    seen, due = table.host.match(table.id)["version"] if names_version else None, deadline(table)
    seat = table.host.match(table.id)["waitingFor"][0]
    player = table.players[seat]
    given = table.choose(player) | {"seenVersion": seen}
    server.time.jump(62)
    timeout = eventually(lambda: [e for e in entries(table, "CLOCK") if e["seat"] == seat])[0]
    for _ in range(2):
        error = refused(player, **given)
        assert error.reason == "LATE_MOVE"
        assert "Time ran out, so the clock played for you: " in str(error)
    (late,) = table.host.match(table.id, LATE)["lateMoves"]
    assert (late["seat"], late["version"]) == (seat, timeout["version"])
    assert abs(datetime.fromisoformat(late["deadline"]) - due) < timedelta(milliseconds=1)
    assert datetime.fromisoformat(late["arrivedAt"]) >= due + timedelta(seconds=2)

    path = tmp_path / "record.json"
    path.write_text(player.match(table.id, "record")["record"])
    assert len(json.loads(path.read_text())["lateMoves"]) == 1
    for command in ("verify", "replay"):
        told = CliRunner().invoke(main, [command, str(path)]).output
        assert f"s after the deadline, too late for entry {timeout['version']}." in told


def test_a_move_that_is_stale_for_another_reason_is_not_late(server):
    table = Party(server, clockSeconds=60, firstSeat=0)
    server.time.jump(61)
    eventually(lambda: entries(table, "CLOCK"))
    assert refused(table.host, matchId=table.id, move="spin", seenVersion=1).reason != "LATE_MOVE"
    assert table.host.match(table.id, LATE)["lateMoves"] == []


def test_a_move_after_a_forfeit_on_time_is_kept_and_the_report_tells_of_both(server):
    table = Party(server, bank={"seconds": 60}, firstSeat=0)
    given = table.choose(table.host)
    server.time.jump(62)
    eventually(lambda: status(table) == "FINISHED")
    assert "you lost on time" in refused(table.host, **given).message
    report = Report(table.host.match(table.id, "report")["report"])
    assert "who lost because of it. The player's own move reached the server" in report.verdict
    assert "Each player had 1 minute for the whole match." in report.text
    assert "Whoever runs the server can cause a forfeit." in report.text
