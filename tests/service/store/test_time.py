"""Machines whose clocks are wrong."""

import time
from datetime import UTC, datetime

from projections.index.times import milliseconds
from tests.harness import Party, eventually
from tests.harness.sittings import Time, deadline, entries, her_turn_or_the_end, serve, with_bots
from tests.service.worker.test_outages import CLOCK, PATIENT, assert_given_back

HOUR = 3600


def test_a_replica_whose_clock_is_fast_stamps_the_databases_time(cluster, monkeypatch, caplog):
    true_time = time.time
    monkeypatch.setattr(time, "time", lambda: true_time() + HOUR)
    table = Party(cluster.serve()).play()
    ((beat,),) = cluster.sql("SELECT at_ms FROM api_heartbeat")
    now = datetime.now(UTC)
    assert beat <= milliseconds(now) + 1000
    assert abs((now - datetime.fromisoformat(entries(table)[-1]["at"])).total_seconds()) < 300
    assert "This machine's clock is +3600 s off" in caplog.text


def test_bots_move_in_a_match_whose_entries_a_fast_clock_stamped(cluster):
    fast = Time()
    fast.jump(HOUR)
    table = with_bots(serve(cluster, fast, worker=False), seats=2, firstSeat=1)
    serve(cluster)
    her_turn_or_the_end(table)
    assert entries(table, "BOT")


def test_an_outage_is_given_back_after_a_fast_clock_left_its_stamps_in_the_future(deployment):
    clock = Time()
    server = serve(deployment, clock, **PATIENT)
    clock.jump(10 * HOUR)
    eventually(lambda: deployment.sql("SELECT 1 FROM uptime WHERE number = 1"))
    clock.jump(-10 * HOUR)
    eventually(lambda: deployment.sql("SELECT 1 FROM uptime WHERE number = 2"))
    assert deployment.sql("SELECT at_ms FROM api_heartbeat")[0][0] <= milliseconds(clock())
    table = Party(server, clockSeconds=CLOCK)
    due = deadline(table)
    clock.jump(2 * HOUR)
    assert_given_back(table, due)
