import json
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

from click.testing import CliRunner

from service.cli import main
from tests.harness import ApiError, Party, eventually
from tests.harness.sittings import (
    NO_OUTAGES,
    Time,
    deadline,
    entries,
    flush,
    seats,
    serve,
    status,
)

ENDING = "entries { nodes { effects { ... on MatchAbandoned { abandonReason } } } }"


def abandon_reason(table):
    eventually(lambda: status(table) == "ABANDONED")
    return table.host.match(table.id, ENDING)["entries"]["nodes"][-1]["effects"][0]["abandonReason"]


def time_out(time, table):
    """Lets the running clocks pass, and waits for a bot's move."""
    before = len(entries(table, "CLOCK"))
    time.jump(60)
    eventually(lambda: len(entries(table, "CLOCK")) > before)


def test_a_bot_makes_one_move_when_a_deadline_passes_and_the_entry_says_so(server):
    table = Party(server, clockSeconds=60, firstSeat=1)
    due = deadline(table)
    assert due == datetime.fromisoformat(entries(table)[-1]["at"]) + timedelta(seconds=60)
    time_out(server.time, table)
    (entry,) = entries(table)[len(table.updates) :]
    assert (entry["by"], entry["seat"]) == ("CLOCK", 1)
    assert entry["effects"][0] == {"__typename": "ClockRanOut"}
    assert datetime.fromisoformat(entry["at"]) >= due


def test_a_table_where_everyone_walks_away_ends_by_itself(server):
    table = Party(server, "wishes", 3, clockSeconds=60)
    eventually(lambda: server.time.jump(10) or status(table) == "FINISHED")
    assert sorted(entry["seat"] for entry in entries(table, "CLOCK")) == sorted([0, 1, 2] * 3)
    assert seats(table, "away") == [True] * 3
    assert table.audit()["findings"] == []


def test_verify_covers_bot_clock_and_resign_entries_and_flags_an_early_timeout(embedded, tmp_path):
    time = Time()
    table = Party(serve(embedded, time, **NO_OUTAGES), "wishes", 3, clockSeconds=60)
    table.players[2].command("resign", matchId=table.id)
    eventually(lambda: table.host.match(table.id)["waitingFor"] == [0, 1])
    eventually(lambda: time.jump(10) or status(table) == "FINISHED")
    assert {entry["by"] for entry in entries(table)} == {"PLAYER", "BOT", "CLOCK"}
    path = tmp_path / "record.json"

    def findings(record):
        path.write_text(json.dumps(record))
        report = json.loads(CliRunner().invoke(main, ["verify", str(path), "--json"]).stdout)
        return [(finding["version"], finding["code"]) for finding in report["findings"]]

    record = json.loads(table.host.match(table.id, "record")["record"])
    assert findings(record) == []
    version = entries(table, "CLOCK")[0]["version"]
    previous, timeout = (entry["body"] for entry in record["entries"][version - 2 : version])
    timeout["at"] = previous["at"]
    assert (version, "EARLY_TIMEOUT") in findings(record)


def test_after_three_timeouts_a_bot_keeps_the_seat_until_she_returns(embedded):
    time = Time()
    server = serve(embedded, time, bot_delay=3600, **NO_OUTAGES)
    table = Party(server, "wishes", 3, clockSeconds=60)
    eventually(lambda: time.jump(5) or seats(table, "away")[0])
    assert seats(table, "deadline")[0] is None
    table.host.command("returnToSeat", matchId=table.id)
    assert not seats(table, "away")[0]
    assert [entry["seat"] for entry in entries(table, "CLOCK")].count(0) == 3


def test_a_deadline_survives_a_flush_of_redis(server):
    table = Party(server, clockSeconds=60)
    due = deadline(table)
    flush(server)
    assert deadline(table) == due
    time_out(server.time, table)


def test_with_several_workers_and_racing_players_each_decision_is_made_once(cluster):
    time = Time()
    servers = [serve(cluster, time, **NO_OUTAGES) for _ in range(3)]
    tables = [Party(servers[number % 3], clockSeconds=60) for number in range(8)]
    moves = [table.choose(table.mover) for table in tables]

    def race(table, move):
        eventually(lambda: any(entries(other, "CLOCK") for other in tables[4:]))
        try:
            return table.mover.command("play", **move)["entry"]["by"]
        except ApiError as error:
            assert error.code == "STALE_VERSION"
            return "CLOCK"

    time.jump(60)
    with ThreadPoolExecutor(4) as pool:
        winners = [*pool.map(race, tables[:4], moves), *["CLOCK"] * 4]
    eventually(lambda: all(len(entries(table)) > 2 for table in tables))
    for table in tables:
        table.move_to(servers[0])
    for server in servers[1:]:  # Whatever they still had under way has then landed.
        server.stop()
    assert [[entry["by"] for entry in entries(table)[2:]] for table in tables] == [
        [winner] for winner in winners
    ]


def test_matches_that_never_fill_or_in_which_nobody_moves_are_abandoned(server):
    unfilled, idle, lively = Party(server, present=1), Party(server, "bids"), Party(server)
    slow = Party(server, clockSeconds=86400)
    server.time.jump(3601)
    assert abandon_reason(unfilled) == "NEVER_FILLED"
    assert status(idle) == "PLAYING"
    lively.play()
    server.time.jump(3601)
    assert abandon_reason(idle) == "IDLE"
    assert status(lively) == status(slow) == "PLAYING"
    assert unfilled.audit()["findings"] == idle.audit()["findings"] == []
